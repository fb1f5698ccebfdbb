file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(voxwatch-calibrate ${sources})
target_link_libraries(voxwatch-calibrate PRIVATE voxwatch_calibration voxwatch_command_line nlohmann_json::nlohmann_json)
