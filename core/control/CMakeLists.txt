voxwatch_library(control . PUBLIC voxwatch_site)
