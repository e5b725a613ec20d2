// The GPU, without CUDA's headers. Failures are thrown as DeviceError.
#pragma once

#include <cstddef>
#include <string>

struct CUstream_st;

namespace vkern::gpu
{

/// Whether this build holds the CUDA back end. Without it, only whyUnavailable() and isStarted()
/// are defined, and calls to the rest stand under `if constexpr (gpu::kBuilt)`.
inline constexpr bool kBuilt = VKERN_WITH_CUDA;

/// A cudaStream_t. Null is CUDA's default stream.
using Stream = CUstream_st*;

/// Empty if there is a usable GPU, else the reason. The first call starts the GPU.
const std::string& whyUnavailable();

/// Whether anything has asked for the GPU yet, and so paid for starting it.
bool isStarted();

/// Such as "NVIDIA H100".
const std::string& name();

/// Makes the GPU that was current at start-up the calling thread's. Only for this library's own
/// threads: the caller's choice of GPU is not ours to change.
void bindThread();
bool isThreadBound();

void* allocateDevice(std::size_t bytes);
void freeDevice(void* memory) noexcept;
void* allocatePinned(std::size_t bytes);
void freePinned(void* memory) noexcept;

/// Streams are pooled. Releasing one waits for its work.
Stream acquireStream();
void releaseStream(Stream stream) noexcept;

/// Queues a copy between any two of host and device.
void copy(void* to, const void* from, std::size_t bytes, Stream stream);
void clear(void* memory, std::size_t bytes, Stream stream);
void synchronize(Stream stream);

/// Throws if the calling thread's last kernel launch failed.
void checkLaunch(const char* kernel);

} // namespace vkern::gpu
