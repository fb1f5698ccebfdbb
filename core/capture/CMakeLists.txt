voxwatch_library(capture . PUBLIC voxwatch_site PRIVATE PkgConfig::FFmpeg voxwatch_kernels_cuda Threads::Threads ${CMAKE_DL_LIBS})
