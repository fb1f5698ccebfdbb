voxwatch_library(remote .
  PUBLIC voxwatch_nodes voxwatch_outlets
  PRIVATE Threads::Threads)
