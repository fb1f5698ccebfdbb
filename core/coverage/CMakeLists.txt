voxwatch_library(coverage . PUBLIC voxwatch_engine)
