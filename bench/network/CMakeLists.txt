file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(voxwatch-network-benchmark ${sources} ../workload.cpp)
target_link_libraries(voxwatch-network-benchmark PRIVATE voxwatch_nodes voxwatch_simulation benchmark::benchmark)
