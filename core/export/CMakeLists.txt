pkg_check_modules(GeographicLib REQUIRED IMPORTED_TARGET geographiclib)

voxwatch_library(export . PUBLIC voxwatch_recording PRIVATE voxwatch_smoothing PkgConfig::GeographicLib PkgConfig::FFmpeg)
