// Where the work on whole maps is queued on the GPU. Defined only if gpu::kBuilt.
#pragma once

#include "core/Box.h"
#include "exec/Gpu.h"

namespace vkern::sparse::device
{

/// The calling thread's own stream.
gpu::Stream queue();

/// In the order of queue(), so that no step waits for the one before just to free its scratch.
void* allocate(Index bytes);
void free(void* memory) noexcept;
void releaseIdle() noexcept;

/// Replaces each number by the sum of those before it.
void exclusiveScan(Index* numbers, Index count);

/// Sorts stably by the key bits from `firstBit` to `endBit`, and tells which of the two buffers
/// holds the result. SortKey is uint32_t or uint64_t.
template <class SortKey>
int sortPairs(
  SortKey* const keys[2], std::uint32_t* const payloads[2], Index count, int firstBit, int endBit);

} // namespace vkern::sparse::device
