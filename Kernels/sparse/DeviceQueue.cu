#include "sparse/DeviceQueue.h"

#include "exec/CudaStatus.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include <atomic>
#include <memory>

namespace vkern::sparse::device
{
namespace
{

using gpu::check;

std::atomic<cudaMemPool_t> createdPool{ nullptr };

/// A pool of our own, because the settings of the default one are the application's.
cudaMemPool_t createPool()
{
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  check(cudaGetDevice(&properties.location.id), "choosing a GPU");
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "creating a pool of GPU memory");
  std::uint64_t kept = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept),
    "creating a pool of GPU memory");
  return createdPool = pool;
}

/// CUB is called twice: for the size of its workspace, and to work.
template <class Call>
void withWorkspace(const char* action, Call call)
{
  std::size_t bytes = 0;
  check(call(nullptr, bytes), action);
  const std::unique_ptr<void, void (*)(void*)> workspace(
    allocate(static_cast<Index>(bytes) + 1), free);
  check(call(workspace.get(), bytes), action);
}

} // namespace

gpu::Stream queue()
{
  return cudaStreamPerThread;
}

void* allocate(Index bytes)
{
  static cudaMemPool_t pool = createPool();
  void* memory = nullptr;
  check(cudaMallocFromPoolAsync(&memory, bytes, pool, queue()), "allocating GPU memory");
  return memory;
}

void free(void* memory) noexcept
{
  cudaFreeAsync(memory, queue());
}

void releaseIdle() noexcept
{
  if (createdPool.load())
  {
    cudaStreamSynchronize(queue());
    cudaMemPoolTrimTo(createdPool, 0);
  }
}

void exclusiveScan(Index* numbers, Index count)
{
  withWorkspace("summing on the GPU", [&](void* workspace, std::size_t& bytes)
    { return cub::DeviceScan::ExclusiveSum(workspace, bytes, numbers, count, queue()); });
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
        static_cast<std::uint32_t>(count), firstBit, endBit, queue());
    });
  return keyBuffers.selector;
}

template int sortPairs(std::uint32_t* const[2], std::uint32_t* const[2], Index, int, int);
template int sortPairs(std::uint64_t* const[2], std::uint32_t* const[2], Index, int, int);

} // namespace vkern::sparse::device
