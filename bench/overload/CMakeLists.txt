file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(voxwatch-overload ${sources})
target_link_libraries(voxwatch-overload PRIVATE voxwatch_engine voxwatch_simulation TBB::tbb)
