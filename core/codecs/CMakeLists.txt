voxwatch_library(codecs . PUBLIC voxwatch_compute voxwatch_site PRIVATE voxwatch_capture PkgConfig::FFmpeg)
