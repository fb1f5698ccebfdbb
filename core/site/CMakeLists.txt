voxwatch_library(site . PUBLIC voxwatch_geometry voxwatch_settings PRIVATE yaml-cpp::yaml-cpp)
