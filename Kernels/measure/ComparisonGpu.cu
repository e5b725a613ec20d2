#include "measure/Tally.h"

#include <cub/block/block_reduce.cuh>

VKERN_TARGET_BEGIN

namespace
{

constexpr int kThreads = 512;

template <class Scalar, int Axes>
__global__ void __launch_bounds__(kThreads)
  tallyKernel(const __grid_constant__ ComparisonJob job, Tally<double>* tallies)
{
  Tally<double> tally = emptyTally<double>();
  const Index count = product(job.decoded.size);
#pragma unroll 4
  for (Index i = Index{ blockIdx.x } * kThreads + threadIdx.x; i < count; i += gridDim.x * kThreads)
  {
    addToTally<Scalar>(tally, job, unflatten<Axes>(i, job.decoded.size), 1);
  }

  using Reduce = cub::BlockReduce<Tally<double>, kThreads>;
  __shared__ typename Reduce::TempStorage storage;
  tally = Reduce(storage).Reduce(
    tally, [](const Tally<double>& a, const Tally<double>& b) { return combine(a, b); });
  if (threadIdx.x == 0)
  {
    tallies[blockIdx.x] = tally;
  }
}

} // namespace

VKERN_TARGET_END

namespace vkern
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void tallyOn<Target::Gpu>(
  const ComparisonJob& job, Tally<double>* tallies, int parts, gpu::Stream queue)
{
  const bool isOneRow = job.decoded.size[0] == product(job.decoded.size);
  visit(job.decoded.type,
    [&](auto zero)
    {
      using Scalar = decltype(zero);
      const auto kernel =
        isOneRow ? target::tallyKernel<Scalar, 1> : target::tallyKernel<Scalar, 3>;
      kernel<<<parts, target::kThreads, 0, queue>>>(job, tallies);
    });
  gpu::checkLaunch("launching the comparison kernel");
}

} // namespace vkern
