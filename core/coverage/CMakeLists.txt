voxwatch_library(coverage . PUBLIC voxwatch_site)
