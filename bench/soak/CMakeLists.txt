add_executable(voxwatch-soak main.cpp)
target_link_libraries(voxwatch-soak PRIVATE voxwatch_test_cameras)
