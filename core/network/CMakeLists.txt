find_package(zenohc REQUIRED)
find_package(OpenSSL REQUIRED)
pkg_check_modules(Lz4 REQUIRED IMPORTED_TARGET liblz4)

voxwatch_library(network .
  PUBLIC voxwatch_codecs
  PRIVATE zenohc::lib OpenSSL::Crypto PkgConfig::Lz4 nlohmann_json::nlohmann_json Threads::Threads)
