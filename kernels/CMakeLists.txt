voxwatch_library(kernels_common common)
voxwatch_library(kernels_cpu cpu PUBLIC voxwatch_kernels_common PRIVATE hwy::hwy TBB::tbb)
voxwatch_library(kernels_cuda cuda PUBLIC voxwatch_kernels_common PRIVATE CUDA::cudart_static)
