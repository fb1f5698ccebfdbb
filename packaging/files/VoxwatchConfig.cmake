# find_package(Voxwatch) gives the target Voxwatch::voxwatch: the library behind <voxwatch/voxwatch.h>.

if(TARGET Voxwatch::voxwatch)
  return()
endif()

function(_voxwatch_import)
  get_filename_component(here "${CMAKE_CURRENT_LIST_DIR}" REALPATH)
  get_filename_component(prefix "${here}/../../.." ABSOLUTE)
  add_library(Voxwatch::voxwatch SHARED IMPORTED)
  set_target_properties(Voxwatch::voxwatch PROPERTIES
    IMPORTED_LOCATION "${prefix}/lib/@LIBRARY@" IMPORTED_SONAME "@LIBRARY@"
    INTERFACE_INCLUDE_DIRECTORIES "${prefix}/include")

  # A process has one libstdc++, and a newer one serves code that was built for an older. So where the compiler's
  # is the older, the program is linked to Voxwatch's, from a folder that holds nothing else of Voxwatch's.
  set(compiler "${CMAKE_CXX_COMPILER}")
  if(NOT compiler)
    set(compiler "${CMAKE_C_COMPILER}")
  endif()
  execute_process(COMMAND "${compiler}" -print-file-name=libstdc++.so.6
                  OUTPUT_VARIABLE theirs OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
  get_filename_component(theirs "${theirs}" REALPATH)
  string(REGEX MATCH "[0-9][0-9.]*$" their_version "${theirs}")
  if(NOT their_version VERSION_GREATER_EQUAL "@RUNTIME_VERSION@")
    set(runtime "${prefix}/lib/voxwatch/runtime")
    set_target_properties(Voxwatch::voxwatch PROPERTIES
      INTERFACE_LINK_LIBRARIES "-Wl,--push-state,--no-as-needed;${runtime}/libstdc++.so.6;${runtime}/libgcc_s.so.1;-Wl,--pop-state"
      INTERFACE_LINK_OPTIONS "LINKER:-rpath,${runtime}")
  endif()
endfunction()

_voxwatch_import()
