# libvoxwatch: the engine behind include/voxwatch/voxwatch.h, whose functions are all that it exports.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(voxwatch_shared SHARED ${sources})
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(voxwatch_shared PROPERTIES
  OUTPUT_NAME voxwatch SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib LINK_DEPENDS ${exports})
target_include_directories(voxwatch_shared PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_compile_definitions(voxwatch_shared PRIVATE VOXWATCH_VERSION="${PROJECT_VERSION}")
target_link_libraries(voxwatch_shared PRIVATE voxwatch_outlets voxwatch_recording)
# The threads of oneTBB and CUDA outlive a run, so it is never unloaded.
target_link_options(voxwatch_shared PRIVATE LINKER:--version-script=${exports} LINKER:--no-undefined LINKER:-z,nodelete)
