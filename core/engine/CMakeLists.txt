voxwatch_library(engine .
  PUBLIC voxwatch_capture voxwatch_control voxwatch_monitoring voxwatch_tracking
  PRIVATE voxwatch_importing voxwatch_kernels_cuda voxwatch_simulation Threads::Threads)
