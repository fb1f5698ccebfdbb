# Only its headers: the library is loaded by the first run that needs it.
find_path(UCX_INCLUDE_DIR ucp/api/ucp.h REQUIRED)

voxwatch_library(raw . PUBLIC voxwatch_engine PRIVATE voxwatch_network Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(voxwatch_raw SYSTEM PUBLIC ${UCX_INCLUDE_DIR})
