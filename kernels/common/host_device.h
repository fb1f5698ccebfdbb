// Marks a function that has one body for the CPU and the GPU.
#pragma once

#ifdef __CUDACC__
#define VOXWATCH_HOST_DEVICE __host__ __device__
#else
#define VOXWATCH_HOST_DEVICE
#endif
