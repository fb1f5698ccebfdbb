file(GLOB targets CONFIGURE_DEPENDS *.cpp)
list(FILTER targets EXCLUDE REGEX "_test\\.cpp$")
# The survey's readers are taken alone, since the rest of calibration brings Ceres and OpenCV.
pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET geographiclib)
add_library(voxwatch_fuzz_targets STATIC ${targets} ../support/scratch_folder.cpp ../../core/calibration/survey.cpp)
target_compile_options(voxwatch_fuzz_targets PRIVATE -O0)
target_link_libraries(voxwatch_fuzz_targets PUBLIC
  voxwatch_importing voxwatch_nodes voxwatch_raw voxwatch_recording voxwatch_remote voxwatch_simulation PkgConfig::GeographicLib)

file(GLOB tests CONFIGURE_DEPENDS *_test.cpp)
add_executable(fuzz_tests ${tests})
target_compile_options(fuzz_tests PRIVATE -O0)
target_link_libraries(fuzz_tests PRIVATE voxwatch_fuzz_targets voxwatch_test_support GTest::gtest_main)
gtest_discover_tests(fuzz_tests TEST_PREFIX fuzz. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 PROPERTIES TIMEOUT 300)

# Clang compiles the parsers again, with instrumentation. Their objects stand in for those of the ordinary libraries.
function(instrument job)
  list(TRANSFORM ARGN REPLACE ".+" "${PROJECT_SOURCE_DIR}/core/${job}/\\0.cpp")
  set(parsers ${parsers} ${ARGN} PARENT_SCOPE)
endfunction()
instrument(files dates row_scanner scalars spelling table_header table_reader text_file utf8 words yaml_reader yaml_tree)
instrument(settings addresses alert_actions assignments flow_text knob text_form)
instrument(site calibration_keys read_site site_values source_address)
instrument(capture detections_source)
instrument(scoring path_table)
instrument(calibration survey)
instrument(simulation scenario_file scenario_keys script_keys)
instrument(importing braid camera_values colmap dlt importer kalibr metadata metadata_site opencv ros toml_cameras toml_tree
                     voxel_file xml_tree)
instrument(codecs packet_codec preview_codec)
instrument(recording lz4_frame step_codec)
instrument(network envelope inbox)
instrument(nodes messages)
instrument(raw messages)
instrument(remote edits news picture_message protocol step_message)
instrument(tracking carver checkpoint speck_grid)

add_executable(voxwatch-fuzz EXCLUDE_FROM_ALL ${parsers})
set_target_properties(voxwatch-fuzz PROPERTIES
  CXX_COMPILER_LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/with-clang CXX_LINKER_LAUNCHER ${CMAKE_CURRENT_SOURCE_DIR}/with-clang
  EXPORT_COMPILE_COMMANDS OFF)
set(sanitizers -fsanitize=fuzzer,address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
target_compile_options(voxwatch-fuzz PRIVATE ${sanitizers} -O0 -gline-tables-only -w -D_GLIBCXX_ASSERTIONS)
target_link_options(voxwatch-fuzz PRIVATE ${sanitizers})
foreach(job codecs files importing network recording)
  target_include_directories(voxwatch-fuzz PRIVATE $<TARGET_PROPERTY:voxwatch_${job},INCLUDE_DIRECTORIES>)
endforeach()
target_compile_definitions(voxwatch-fuzz PRIVATE $<TARGET_PROPERTY:voxwatch_importing,COMPILE_DEFINITIONS>)
target_link_libraries(voxwatch-fuzz PRIVATE voxwatch_fuzz_targets)
