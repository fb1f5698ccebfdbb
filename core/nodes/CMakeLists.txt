voxwatch_library(nodes . PUBLIC voxwatch_network PRIVATE Threads::Threads)
