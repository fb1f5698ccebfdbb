voxwatch_library(monitoring . PUBLIC voxwatch_tracking PRIVATE ${CMAKE_DL_LIBS})
