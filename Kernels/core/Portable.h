// Annotations for code that both the host compiler and nvcc compile.
#pragma once

#ifdef __CUDACC__
#define VKERN_HOST_DEVICE __host__ __device__
#else
#define VKERN_HOST_DEVICE
#endif
