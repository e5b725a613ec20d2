#include "exec/CudaStatus.h"
#include "exec/Gpu.h"
#include "exec/Memory.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

namespace vkern::gpu
{
namespace
{

/// CUB is called twice: for the size of its workspace, and to work.
template <class Call>
void withWorkspace(const char* action, Call call)
{
  std::size_t bytes = 0;
  check(call(nullptr, bytes), action);
  const Buffer workspace = borrow(MemoryKind::StreamOrdered, static_cast<Index>(bytes));
  check(call(workspace.get(), bytes), action);
}

} // namespace

void exclusiveScan(Index* numbers, Index count)
{
  withWorkspace("summing on the GPU", [&](void* workspace, std::size_t& bytes)
    { return cub::DeviceScan::ExclusiveSum(workspace, bytes, numbers, count, threadStream()); });
}

template <class SortKey>
int sortPairs(
  SortKey* const keys[2], std::uint32_t* const payloads[2], Index count, int firstBit, int endBit)
{
  cub::DoubleBuffer<SortKey> keyBuffers(keys[0], keys[1]);
  cub::DoubleBuffer<std::uint32_t> payloadBuffers(payloads[0], payloads[1]);
  withWorkspace("sorting on the GPU",
    [&](void* workspace, std::size_t& bytes)
    {
      return cub::DeviceRadixSort::SortPairs(workspace, bytes, keyBuffers, payloadBuffers,
        static_cast<std::uint32_t>(count), firstBit, endBit, threadStream());
    });
  return keyBuffers.selector;
}

template int sortPairs(std::uint32_t* const[2], std::uint32_t* const[2], Index, int, int);
template int sortPairs(std::uint64_t* const[2], std::uint32_t* const[2], Index, int, int);

} // namespace vkern::gpu
