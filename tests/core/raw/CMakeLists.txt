voxwatch_tests(raw . voxwatch_raw voxwatch_test_cameras)
add_dependencies(raw_tests voxwatch)
