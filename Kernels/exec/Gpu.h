// The GPU, without CUDA's headers. Failures are thrown as DeviceError.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

struct CUstream_st;

namespace vkern::gpu
{

/// Whether this build holds the CUDA back end. Without it, only whyUnavailable(), isStarted()
/// and usage() are defined, and calls to the rest stand under `if constexpr (gpu::kBuilt)`.
inline constexpr bool kBuilt = VKERN_WITH_CUDA;

/// A cudaStream_t. Null is CUDA's default stream.
using Stream = CUstream_st*;

/// Empty if there is a usable GPU, else the reason. The first call starts the GPU.
const std::string& whyUnavailable();

/// Whether anything has asked for the GPU yet, and so paid for starting it.
bool isStarted();

/// Such as "NVIDIA H100".
const std::string& name();

/// The GPU is that of the first adopt()ed memory, or the one that the program chose if that is not
/// the first, or else the one that Machine.h allots. This makes it the calling thread's. Only for
/// this library's own threads: the caller's choice of GPU is not ours to change.
void bindThread();
bool isThreadBound();

/// For another's memory: starts the GPU on which that lies, and throws if a different one is in
/// use. Returns once `producer`'s work so far is done.
void adopt(const void* memory, Stream producer);

/// This rank's share of the memory that was free at the start.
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

/// These queue a copy. The first is not counted in usage().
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
