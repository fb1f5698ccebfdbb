voxwatch_library(settings . PUBLIC voxwatch_files PRIVATE yaml-cpp::yaml-cpp)
