// Defines the annotation for functions that both the host compiler and nvcc compile.
#pragma once

#ifdef __CUDACC__
#define VKERN_HOST_DEVICE __host__ __device__
#else
#define VKERN_HOST_DEVICE
#endif

// Starts a function template that calls a host functor from the host, or a device functor from the
// device. It stands before `template`.
#ifdef __NVCC__
#define VKERN_CALLS_ANY_SPACE _Pragma("nv_exec_check_disable")
#else
#define VKERN_CALLS_ANY_SPACE
#endif
