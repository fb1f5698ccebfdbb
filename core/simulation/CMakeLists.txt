voxwatch_library(simulation . PUBLIC voxwatch_capture voxwatch_scoring PRIVATE PkgConfig::FFmpeg TBB::tbb)
