voxwatch_library(kernels_common common)
voxwatch_library(kernels_cpu cpu PUBLIC voxwatch_kernels_common PRIVATE hwy::hwy TBB::tbb)
voxwatch_library(kernels_cuda cuda PUBLIC voxwatch_kernels_common PRIVATE CUDA::cudart_static)
# For libvoxwatch. The toolchain's own flags do this for C++.
target_compile_options(voxwatch_kernels_cuda PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=-fPIC>)
