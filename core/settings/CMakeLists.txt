voxwatch_library(settings . PUBLIC voxwatch_files)
