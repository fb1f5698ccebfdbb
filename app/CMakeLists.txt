add_subdirectory(cli)
if(VOXWATCH_CONSOLE)
  add_subdirectory(console)
endif()
