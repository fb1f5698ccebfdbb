voxwatch_library(files . PRIVATE yaml-cpp::yaml-cpp)
