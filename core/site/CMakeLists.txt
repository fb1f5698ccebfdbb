voxwatch_library(site . PUBLIC voxwatch_geometry voxwatch_settings)
