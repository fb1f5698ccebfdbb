find_package(GTest REQUIRED)
include(GoogleTest)

voxwatch_library(test_support support PUBLIC GTest::gtest)

voxwatch_tests(kernels kernels voxwatch_kernels_cpu voxwatch_kernels_cuda voxwatch_geometry hwy::hwy)

voxwatch_tests(files core/files voxwatch_files)
voxwatch_tests(profiling core/profiling voxwatch_profiling nlohmann_json::nlohmann_json)
voxwatch_tests(geometry core/geometry voxwatch_geometry)
voxwatch_tests(settings core/settings voxwatch_settings)
voxwatch_tests(site core/site voxwatch_site)
voxwatch_tests(capture core/capture voxwatch_capture voxwatch_compute PkgConfig::FFmpeg)
find_package(OpenCV REQUIRED COMPONENTS core calib3d)
voxwatch_tests(importing core/importing voxwatch_importing voxwatch_capture opencv_core opencv_calib3d)
voxwatch_tests(scoring core/scoring voxwatch_scoring)
voxwatch_tests(simulation core/simulation voxwatch_simulation)
voxwatch_tests(compute core/compute voxwatch_compute TBB::tbb)
voxwatch_tests(tracking core/tracking voxwatch_tracking)
voxwatch_tests(smoothing core/smoothing voxwatch_smoothing voxwatch_scoring)
voxwatch_tests(monitoring core/monitoring voxwatch_monitoring)
voxwatch_tests(control core/control voxwatch_control)
voxwatch_tests(benchmark core/benchmark voxwatch_benchmark)
voxwatch_tests(checkup core/checkup voxwatch_checkup)
voxwatch_tests(engine core/engine voxwatch_engine voxwatch_simulation)
voxwatch_tests(coverage core/coverage voxwatch_coverage)
voxwatch_tests(recording core/recording voxwatch_recording voxwatch_simulation PkgConfig::FFmpeg)
target_sources(recording_tests PRIVATE core/capture/footage.cpp)
voxwatch_tests(export core/export voxwatch_export voxwatch_simulation nlohmann_json::nlohmann_json)

find_package(OpenSSL REQUIRED)
pkg_check_modules(Mosquitto REQUIRED IMPORTED_TARGET libmosquitto)
find_program(MOSQUITTO mosquitto HINTS ${Mosquitto_PREFIX}/sbin REQUIRED)
voxwatch_tests(outlets core/outlets voxwatch_outlets nlohmann_json::nlohmann_json OpenSSL::SSL PkgConfig::Mosquitto)
target_compile_definitions(outlets_tests PRIVATE VOXWATCH_MOSQUITTO="${MOSQUITTO}")
voxwatch_tests(service app/service voxwatch_recording)
add_dependencies(service_tests voxwatch)
target_compile_definitions(service_tests PRIVATE VOXWATCH_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

voxwatch_tests(remote core/remote voxwatch_remote)
add_dependencies(remote_tests voxwatch)

voxwatch_tests(replay app/recording voxwatch_recording)
add_dependencies(replay_tests voxwatch)
target_compile_definitions(replay_tests PRIVATE VOXWATCH_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

voxwatch_tests(cli app/cli nlohmann_json::nlohmann_json)
add_dependencies(cli_tests voxwatch voxwatch-calibrate)
find_program(FFMPEG ffmpeg REQUIRED)
set_property(SOURCE app/cli/footage_kinds_test.cpp app/cli/outputs_test.cpp
             PROPERTY COMPILE_DEFINITIONS VOXWATCH_FFMPEG="${FFMPEG}")
set_property(SOURCE app/cli/settings_test.cpp
             PROPERTY COMPILE_DEFINITIONS VOXWATCH_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")

voxwatch_tests(trust app/trust voxwatch_simulation voxwatch_kernels_cuda)
add_dependencies(trust_tests voxwatch)

voxwatch_tests(calibration core/calibration voxwatch_calibration nlohmann_json::nlohmann_json opencv_objdetect)
add_dependencies(calibration_tests voxwatch voxwatch-calibrate)

voxwatch_tests(real_data real_data voxwatch_site voxwatch_scoring voxwatch_kernels_cuda)
add_dependencies(real_data_tests voxwatch-calibrate voxwatch)

if(VOXWATCH_CONSOLE)
  add_subdirectory(ui)
endif()

add_subdirectory(fuzz)
voxwatch_tests(saved_files core/saved_files voxwatch_fuzz_targets)

add_subdirectory(live)
add_subdirectory(core/raw)
add_subdirectory(network)
add_subdirectory(layering)
add_subdirectory(install)
