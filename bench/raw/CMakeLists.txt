add_executable(voxwatch-raw-benchmark main.cpp)
target_link_libraries(voxwatch-raw-benchmark PRIVATE voxwatch_raw)

add_test(NAME benchmarks.raw COMMAND voxwatch-raw-benchmark 1 0.2)
set_tests_properties(benchmarks.raw PROPERTIES TIMEOUT 300)
