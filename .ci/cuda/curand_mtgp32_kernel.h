// Empty on purpose. Clang includes this header of cuRAND in every CUDA source, and Voxwatch has no cuRAND.
