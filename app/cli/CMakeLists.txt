file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(voxwatch ${sources})
target_compile_definitions(voxwatch PRIVATE VOXWATCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(voxwatch PRIVATE
  voxwatch_benchmark voxwatch_engine voxwatch_simulation CLI11::CLI11 nlohmann_json::nlohmann_json)
