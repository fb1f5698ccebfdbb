voxwatch_library(tracking . PUBLIC voxwatch_compute voxwatch_site PRIVATE Eigen3::Eigen TBB::tbb)
