voxwatch_library(monitoring . PUBLIC voxwatch_control voxwatch_tracking ${CMAKE_DL_LIBS})
