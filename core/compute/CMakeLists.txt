voxwatch_library(compute .
  PUBLIC voxwatch_geometry voxwatch_settings
  PRIVATE voxwatch_kernels_cpu voxwatch_kernels_cuda TBB::tbb)
