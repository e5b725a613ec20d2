#include "CubBinning.h"

#include "exec/Storage.h"

#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>

namespace vkern::benchmark
{
namespace
{

constexpr int kThreads = 256;

template <class Key>
__global__ void keysKernel(const float* positions, int count, Key side, Key* keys)
{
  if (const Index point = Index{ blockIdx.x } * kThreads + threadIdx.x; point < count)
  {
    const auto on = [&](int axis) -> Key { return __float2int_rd(positions[3 * point + axis]); };
    keys[point] = on(0) + side * (on(1) + side * on(2));
  }
}

} // namespace

struct CubBinning::State
{
  const float* positions;
  const float* values;
  int count;
  Index side;
  int bits = 64 - __builtin_clzll(side * side * side - 1);
  Storage<std::uint64_t> keys{ Space::Device, count };
  Storage<std::uint64_t> sortedKeys{ Space::Device, count };
  Storage<float> sortedValues{ Space::Device, count };
  Storage<float> sums{ Space::Device, count };
  Storage<int> voxels{ Space::Device, 1 };
  Storage<std::byte> workspace{ Space::Device, Index{ 14 } * count + (1 << 20) };

  template <class Key>
  void run()
  {
    auto* unsorted = reinterpret_cast<Key*>(keys.data());
    auto* sorted = reinterpret_cast<Key*>(sortedKeys.data());
    cudaStream_t queue = cudaStreamPerThread;
    std::size_t bytes = workspace.bytes();
    keysKernel<Key>
      <<<ceilDiv(count, kThreads), kThreads, 0, queue>>>(positions, count, side, unsorted);
    if (cub::DeviceRadixSort::SortPairs(workspace.data(), bytes, unsorted, sorted, values,
          sortedValues.data(), count, 0, bits, queue) ||
      cub::DeviceReduce::ReduceByKey(workspace.data(), bytes, sorted, unsorted, sortedValues.data(),
        sums.data(), voxels.data(), cuda::std::plus<>(), count, queue))
    {
      throw std::runtime_error("CUB failed");
    }
    gpu::synchronize(queue);
  }
};

CubBinning::CubBinning(const float* positions, const float* values, Index count, Index side)
  : state_(std::make_shared<State>(State{ positions, values, static_cast<int>(count), side }))
{
}

void CubBinning::run() const
{
  state_->bits <= 32 ? state_->run<std::uint32_t>() : state_->run<std::uint64_t>();
}

std::vector<std::pair<Index, float>> CubBinning::result() const
{
  const Storage<std::uint64_t> keys = state_->keys.in(Space::Host);
  const Storage<float> sums = state_->sums.in(Space::Host);
  const auto* narrow = reinterpret_cast<const std::uint32_t*>(keys.data());
  std::vector<std::pair<Index, float>> voxels(state_->voxels.fetch(0));
  for (std::size_t voxel = 0; voxel < voxels.size(); ++voxel)
  {
    voxels[voxel] = { state_->bits <= 32 ? narrow[voxel] : keys.data()[voxel], sums.data()[voxel] };
  }
  return voxels;
}

} // namespace vkern::benchmark
