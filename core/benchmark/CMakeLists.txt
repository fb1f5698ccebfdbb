voxwatch_library(benchmark . PUBLIC voxwatch_engine voxwatch_simulation PRIVATE TBB::tbb)
