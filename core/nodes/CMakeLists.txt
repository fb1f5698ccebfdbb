voxwatch_library(nodes . PUBLIC voxwatch_engine voxwatch_network voxwatch_raw PRIVATE Threads::Threads)
