pkg_check_modules(Curl REQUIRED IMPORTED_TARGET libcurl)
pkg_check_modules(Mosquitto REQUIRED IMPORTED_TARGET libmosquitto)
pkg_check_modules(Prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull)

voxwatch_library(outlets .
  PUBLIC voxwatch_engine
  PRIVATE voxwatch_scoring PkgConfig::Curl PkgConfig::Mosquitto PkgConfig::Prometheus nlohmann_json::nlohmann_json
          Threads::Threads)
