find_file(FAKETIME libfaketimeMT.so.1 PATH_SUFFIXES lib/faketime HINTS $ENV{CONDA_PREFIX} REQUIRED)
voxwatch_library(test_machines ../support/machines PUBLIC voxwatch_test_support voxwatch_nodes)
target_compile_definitions(voxwatch_test_machines PRIVATE VOXWATCH_FAKETIME="${FAKETIME}")
target_compile_options(voxwatch_test_machines PRIVATE -O0)

voxwatch_tests(network ../core/network voxwatch_network nlohmann_json::nlohmann_json)
voxwatch_tests(nodes ../core/nodes voxwatch_nodes)
voxwatch_tests(machines . voxwatch_test_machines voxwatch_test_cameras)
add_dependencies(machines_tests voxwatch)
