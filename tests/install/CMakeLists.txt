voxwatch_tests(library ../app/library voxwatch_shared)
add_dependencies(library_tests voxwatch)

add_test(NAME manual.TheTutorialsCommandsWork
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/follow-tutorial ${PROJECT_BINARY_DIR})

# One installation serves them all.
set(checks RunsWithNothingOfTheBuild TheExampleBuildsAndTracks CompletionFollowsTheCommandLine NoticesNameWhatIsBundled
           TheManualsLinksLeadSomewhere)
set(packages TheNodesPackagesWork)
set(edition --node)
if(VOXWATCH_CONSOLE)
  list(APPEND checks TheConsoleAndTheCalibratorStart)
  list(APPEND packages TheFullPackagesWork)
  set(edition "")
endif()
foreach(check Install ${checks} InstallsAgainAndUninstalls ${packages})
  add_test(NAME install.${check} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check ${check} ${PROJECT_BINARY_DIR} ${edition})
  set_tests_properties(install.${check} PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
endforeach()
list(TRANSFORM checks PREPEND install.)
set_tests_properties(install.Install PROPERTIES FIXTURES_SETUP installed)
set_tests_properties(${checks} PROPERTIES FIXTURES_REQUIRED installed)
set_tests_properties(install.InstallsAgainAndUninstalls PROPERTIES FIXTURES_CLEANUP installed)
if(VOXWATCH_CONSOLE)
  set_tests_properties(install.TheConsoleAndTheCalibratorStart install.TheFullPackagesWork PROPERTIES RESOURCE_LOCK display)
endif()
