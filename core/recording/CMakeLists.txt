pkg_check_modules(Sqlite REQUIRED IMPORTED_TARGET sqlite3)
pkg_check_modules(Lz4 REQUIRED IMPORTED_TARGET liblz4)

voxwatch_library(recording .
  PUBLIC voxwatch_codecs voxwatch_engine voxwatch_scoring
  PRIVATE voxwatch_kernels_cuda voxwatch_simulation PkgConfig::Sqlite PkgConfig::Lz4 PkgConfig::FFmpeg Threads::Threads)
set_property(SOURCE checkpoints.cpp ledger.cpp PROPERTY COMPILE_DEFINITIONS VOXWATCH_VERSION="${PROJECT_VERSION}")
