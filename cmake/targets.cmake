# A folder is a target: these functions take every source in it.

# voxwatch_library(NAME FOLDER [PUBLIC libraries...] [PRIVATE libraries...]) makes voxwatch_NAME.
function(voxwatch_library name folder)
  cmake_parse_arguments(ARG "" "" "PUBLIC;PRIVATE" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.h ${folder}/*.cpp ${folder}/*.cu)
  add_library(voxwatch_${name} STATIC ${sources})
  set_target_properties(voxwatch_${name} PROPERTIES LINKER_LANGUAGE CXX)
  target_link_libraries(voxwatch_${name} PUBLIC voxwatch_options ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()

# voxwatch_tests(NAME FOLDER libraries...) makes the GoogleTest program NAME_tests.
function(voxwatch_tests name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name}_tests ${sources})
  target_link_libraries(${name}_tests PRIVATE voxwatch_test_support GTest::gmock GTest::gtest_main ${ARGN})
  if(NOT name STREQUAL "kernels") # its references work through whole pictures
    target_compile_options(${name}_tests PRIVATE -O0) # which halves the time to build them
  endif()
  gtest_discover_tests(${name}_tests TEST_PREFIX ${name}. DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES TIMEOUT 300)
endfunction()
