add_test(NAME layering.IncludesPointOneWay
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-includes ${PROJECT_SOURCE_DIR})
add_test(NAME layering.PlantedViolationsAreCaught COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/plant-violations)
add_test(NAME layering.TheCommandLineLinksNeitherQtNorVtk
         COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check-links $<TARGET_FILE:voxwatch>)
