voxwatch_library(nodes . PUBLIC voxwatch_network voxwatch_raw PRIVATE Threads::Threads)
