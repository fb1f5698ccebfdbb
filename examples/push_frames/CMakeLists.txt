cmake_minimum_required(VERSION 3.16)
project(PushFrames CXX)

find_package(Voxwatch 0.1 REQUIRED)
add_executable(push_frames main.cpp)
target_link_libraries(push_frames PRIVATE Voxwatch::voxwatch)
