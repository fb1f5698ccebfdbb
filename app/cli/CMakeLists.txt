# What the programs beside `voxwatch` share with it.
set(shared_sources calibrate_arguments.cpp command_line.cpp console_arguments.cpp interruption.cpp progress_bar.cpp video_arguments.cpp)
add_library(voxwatch_command_line STATIC ${shared_sources})
target_compile_definitions(voxwatch_command_line PUBLIC VOXWATCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(voxwatch_command_line PUBLIC voxwatch_settings PRIVATE CLI11::CLI11)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources ${shared_sources})
add_executable(voxwatch ${sources})
target_link_libraries(voxwatch PRIVATE
  voxwatch_command_line voxwatch_checkup voxwatch_benchmark voxwatch_engine voxwatch_export voxwatch_importing voxwatch_nodes voxwatch_outlets voxwatch_remote voxwatch_simulation voxwatch_smoothing nlohmann_json::nlohmann_json)
