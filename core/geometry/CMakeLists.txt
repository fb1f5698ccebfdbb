voxwatch_library(geometry . PUBLIC voxwatch_kernels_common)
