find_program(MEDIAMTX mediamtx REQUIRED)
voxwatch_library(test_cameras ../support/cameras
  PUBLIC voxwatch_test_support voxwatch_engine voxwatch_simulation PRIVATE PkgConfig::FFmpeg)
target_compile_definitions(voxwatch_test_cameras PRIVATE VOXWATCH_MEDIAMTX="${MEDIAMTX}")
target_compile_options(voxwatch_test_cameras PRIVATE -O0)

voxwatch_tests(live . voxwatch_test_cameras voxwatch_recording)
add_dependencies(live_tests voxwatch)
