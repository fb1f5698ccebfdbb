voxwatch_library(simulation . PUBLIC voxwatch_capture PRIVATE yaml-cpp::yaml-cpp TBB::tbb)
