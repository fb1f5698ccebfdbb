pkg_check_modules(Utf8proc REQUIRED IMPORTED_TARGET libutf8proc)

voxwatch_library(files . PRIVATE yaml-cpp::yaml-cpp PkgConfig::Utf8proc)

# Embeds the presets and scenarios. CMake runs again when one is added, removed or changed.
set(config ${PROJECT_SOURCE_DIR}/config)
file(GLOB names CONFIGURE_DEPENDS RELATIVE ${config} ${config}/presets/*.yaml ${config}/scenarios/*.yaml)
set(BUILT_IN_FILES "")
foreach(name IN LISTS names)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${config}/${name})
  file(READ ${config}/${name} text)
  string(APPEND BUILT_IN_FILES "    BuiltInFile{\"${name}\", R\"voxwatch(${text})voxwatch\"},\n")
endforeach()
configure_file(built_in_files.inc.in built_in_files.inc @ONLY)
target_include_directories(voxwatch_files PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
