// Tells whether two runs of memory hold the same bytes, without moving either.
#pragma once

#include "exec/Stage.h"

namespace vkern
{

/// Returns the fingerprint of `bytes` bytes at `data`, which must be aligned to eight bytes.
std::uint64_t fingerprintOf(const void* data, Index bytes, Space space);

/// Returns what word number `place` adds to the fingerprint.
VKERN_HOST_DEVICE inline std::uint64_t markOf(std::uint64_t word, Index place)
{
  word += 0x9e3779b97f4a7c15 * static_cast<std::uint64_t>(place + 1);
  word = (word ^ word >> 32) * 0xd6e8feb86659fd93;
  word = (word ^ word >> 29) * 0xbf58476d1ce4e5b9;
  return word ^ word >> 32;
}

/// Adds the marks of the words to `sum`. It is defined only if gpu::kBuilt.
void addMarksOnGpu(const std::uint64_t* words, Index count, std::uint64_t* sum, gpu::Stream queue);

} // namespace vkern
