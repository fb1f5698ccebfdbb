find_package(benchmark REQUIRED)
find_package(OpenCV REQUIRED COMPONENTS core video)  # a peer to time against, and nothing more

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(voxwatch-benchmarks ${sources})
target_link_libraries(voxwatch-benchmarks PRIVATE voxwatch_benchmark voxwatch_recording voxwatch_simulation voxwatch_tracking
                      benchmark::benchmark_main opencv_video TBB::tbb hwy::hwy)

add_test(NAME benchmarks.run COMMAND voxwatch-benchmarks "--benchmark_filter=1080p_8bit|nearly_all|tracking")
set_tests_properties(benchmarks.run PROPERTIES FAIL_REGULAR_EXPRESSION "ERROR OCCURRED|Failed to match" TIMEOUT 300)

if(VOXWATCH_CONSOLE)
  add_executable(voxwatch-console-benchmark ui/window_cost.cpp)
  target_link_libraries(voxwatch-console-benchmark PRIVATE voxwatch_benchmark voxwatch_ui_shell)
endif()

add_subdirectory(accuracy)
add_subdirectory(soak)
add_subdirectory(overload)
add_subdirectory(network)
add_subdirectory(raw)
