// Wraps the CUDA runtime, so that callers need none of its headers. Failures throw DeviceError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

struct CUstream_st;

namespace vkern::gpu
{

/// Tells whether this build holds the CUDA back end. Without it, only whyUnavailable(), isStarted()
/// and usage() are defined, and calls to the rest stand under `if constexpr (gpu::kBuilt)`.
inline constexpr bool kBuilt = VKERN_WITH_CUDA;

/// A Stream is a cudaStream_t. Null is CUDA's default stream.
using Stream = CUstream_st*;

/// Returns why no GPU is usable, or an empty string if one is. The first call starts the GPU.
const std::string& whyUnavailable();

/// Tells whether anything has asked for the GPU yet, and so paid for starting it.
bool isStarted();

/// Returns the GPU's name, such as "NVIDIA H100".
const std::string& name();

/// Makes this library's GPU the calling thread's. That GPU holds the first adopt()ed memory.
/// Without such memory it is the program's choice, unless that is GPU 0, and otherwise Machine.h
/// allots one. Call this only on the library's own threads: the caller's choice of GPU is not ours
/// to change.
void bindThread();
bool isThreadBound();

/// Starts the GPU that holds a caller's memory, and throws if a different GPU is in use. Returns
/// once the work queued on `producer` is done.
void adopt(const void* memory, Stream producer);

/// Returns this rank's share of the memory that was free at the start.
std::int64_t freeBytesAtStart();

struct Usage
{
  std::int64_t uploaded = 0; // in bytes, since the start
  std::int64_t downloaded = 0;
  std::int64_t held = 0; // in GPU memory
  std::int64_t mostHeld = 0;
};
Usage usage();

void* allocateDevice(std::size_t bytes);
void freeDevice(void* memory) noexcept;

/// Returns the calling thread's own stream, on which the work on whole arrays is queued.
Stream threadStream();

/// Allocates and frees in the order of threadStream(), so that no step waits for the one before it
/// just to free its scratch memory. CUDA keeps what is freed until trimStreamOrdered().
void* allocateStreamOrdered(std::size_t bytes);
void freeStreamOrdered(void* memory) noexcept;
void trimStreamOrdered() noexcept;

void* allocatePinned(std::size_t bytes);
void freePinned(void* memory) noexcept;

/// Streams are pooled. Releasing one waits for its work.
Stream acquireStream();
void releaseStream(Stream stream) noexcept;

/// Each of these queues a copy. usage() counts upload() and download(), but not copy().
void copy(void* to, const void* from, std::size_t bytes, Stream stream);
void upload(void* to, const void* from, std::size_t bytes, Stream stream);
void download(void* to, const void* from, std::size_t bytes, Stream stream);
void clear(void* memory, std::size_t bytes, Stream stream);
void synchronize(Stream stream);

/// Throws if the calling thread's last kernel launch failed.
void checkLaunch(const char* kernel);

/// Replaces each number by the sum of the numbers before it, on threadStream().
void exclusiveScan(std::int64_t* numbers, std::int64_t count);

/// Sorts stably by the key bits from `firstBit` to `endBit`, on threadStream(). Returns which of
/// the two buffers holds the result. SortKey is uint32_t or uint64_t.
template <class SortKey>
int sortPairs(SortKey* const keys[2], std::uint32_t* const payloads[2], std::int64_t count,
  int firstBit, int endBit);

} // namespace vkern::gpu
