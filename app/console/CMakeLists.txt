file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(voxwatch-console ${sources})
target_link_libraries(voxwatch-console PRIVATE voxwatch_ui_shell voxwatch_command_line)
