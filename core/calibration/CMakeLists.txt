# Only `voxwatch-calibrate` links this, so that `voxwatch` needs neither Ceres nor OpenCV.
find_package(Ceres REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core imgproc calib3d objdetect GLOBAL)
pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET geographiclib)
voxwatch_library(calibration .
  PUBLIC voxwatch_engine
  PRIVATE Ceres::ceres Eigen3::Eigen TBB::tbb opencv_calib3d opencv_objdetect PkgConfig::GeographicLib)
