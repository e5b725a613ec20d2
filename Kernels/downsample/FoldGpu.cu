#include "downsample/Fold.h"

namespace vkern::downsample
{
namespace
{

constexpr int kThreads = 256;
constexpr int kLoadsInFlight = 4;

/// Folds the values at `x` of one row of cubes.
template <class T, class Number>
__device__ State<Number> foldColumn(const Fold& fold, Index x, const Index3& cube, bool& isSuspect)
{
  const reduce::Operand& operand = fold.operand;
  const Index firstY = fold.startOf(1, cube[1]);
  const Index endY = fold.startOf(1, cube[1] + 1);
  const Index endZ = fold.startOf(2, cube[2] + 1);
  State<Number> state{};
  for (Index z = fold.startOf(2, cube[2]); z < endZ; ++z)
  {
    Index y = firstY;
    for (; !operand.flags.data && y + kLoadsInFlight <= endY; y += kLoadsInFlight)
    {
      const T* first = operand.values.at<T>({ x, y, z });
      T values[kLoadsInFlight];
#pragma unroll
      for (int step = 0; step < kLoadsInFlight; ++step)
      {
        values[step] = first[step * operand.values.stride[1]];
      }
#pragma unroll
      for (int step = 0; step < kLoadsInFlight; ++step)
      {
        state.add(fold.stateOf<Number>(values[step], false, isSuspect), fold.operation);
      }
    }
#pragma unroll 1
    for (; y < endY; ++y)
    {
      state.add(fold.stateAt<Number, T>({ x, y, z }, isSuspect), fold.operation);
    }
  }
  return state;
}

/// A block takes `cubesPerBlock` cubes of one row. Each thread folds a column, so that a warp reads
/// neighbouring values, and then the first threads each join the columns of a cube.
template <class T, class Number>
__global__ void __launch_bounds__(kThreads)
  foldKernel(const __grid_constant__ Fold fold, unsigned cubesPerBlock, unsigned blocksPerRow)
{
  __shared__ State<Number> columns[kThreads];
  const unsigned row = blockIdx.x / blocksPerRow;
  const auto rows = static_cast<unsigned>(fold.coarse.size[1]);
  const Index firstCube = Index{ blockIdx.x % blocksPerRow } * cubesPerBlock;
  const Index3 cube{ firstCube + threadIdx.x, row % rows, row / rows };
  const bool hasCube = threadIdx.x < cubesPerBlock && cube[0] < fold.coarse.size[0];
  const Index blockEnd = fold.startOf(0, firstCube + cubesPerBlock);
  const Index cubeEnd = hasCube ? fold.startOf(0, cube[0] + 1) : 0;

  State<Number> state{};
  bool isSuspect = false;
  Index next = fold.startOf(0, cube[0]);
  for (Index first = fold.startOf(0, firstCube); first < blockEnd; first += kThreads)
  {
    if (first + threadIdx.x < blockEnd)
    {
      columns[threadIdx.x] = foldColumn<T, Number>(fold, first + threadIdx.x, cube, isSuspect);
    }
    __syncthreads();
#pragma unroll 1
    for (; next < cubeEnd && next < first + kThreads; ++next)
    {
      state.add(columns[next - first], fold.operation);
    }
    __syncthreads();
  }
  if (hasCube)
  {
    fold.put(cube, state);
  }
  if (isSuspect)
  {
    *fold.alarm = 1;
  }
}

} // namespace

void foldOnGpu(const Fold& fold, gpu::Stream stream)
{
  const Index3& size = fold.coarse.size;
  const Index cubesPerBlock = std::max<Index>(kThreads / fold.cubes[0].factor, 1);
  const Index blocksPerRow = ceilDiv(size[0], cubesPerBlock);
  void (*kernel)(Fold, unsigned, unsigned) = nullptr;
  visitNumbers(fold.operand.values.type, fold.operation,
    [&](auto value, auto number) { kernel = foldKernel<decltype(value), decltype(number)>; });
  kernel<<<blocksPerRow * size[1] * size[2], kThreads, 0, stream>>>(
    fold, cubesPerBlock, blocksPerRow);
  gpu::checkLaunch("launching the downsampling kernel");
}

} // namespace vkern::downsample
