voxwatch_library(capture . PUBLIC voxwatch_site PRIVATE PkgConfig::FFmpeg)
