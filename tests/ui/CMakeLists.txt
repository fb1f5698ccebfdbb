find_package(Qt6 REQUIRED COMPONENTS Test)

file(GLOB sources CONFIGURE_DEPENDS *.cpp ../app/console/*.cpp)
add_executable(console_tests ${sources})
set_target_properties(console_tests PROPERTIES AUTOMOC ON)
target_link_libraries(console_tests PRIVATE voxwatch_ui_shell voxwatch_test_support Qt6::Test)
target_compile_options(console_tests PRIVATE -O0)
add_dependencies(console_tests voxwatch voxwatch-calibrate voxwatch-console)

list(FILTER sources INCLUDE REGEX "_test\\.cpp$")
foreach(source ${sources})
  string(REGEX REPLACE ".*/(.*)_test\\.cpp" "\\1" suite ${source})
  add_test(NAME console.${suite}
           COMMAND ${PROJECT_SOURCE_DIR}/tests/support/with-display $<TARGET_FILE:console_tests> ${suite})
  # Two that start together may pick the same display, or take the keyboard from one another.
  set_tests_properties(console.${suite} PROPERTIES TIMEOUT 300 RESOURCE_LOCK display)
endforeach()
# The demo plays in real time, so it needs the cores to itself.
set_tests_properties(console.program PROPERTIES RUN_SERIAL ON)
set_tests_properties(console.interop PROPERTIES SKIP_REGULAR_EXPRESSION "SKIP +:")
