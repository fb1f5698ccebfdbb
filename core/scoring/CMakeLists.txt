voxwatch_library(scoring . PUBLIC voxwatch_files voxwatch_geometry)
