#include "contour/Steps.h"

VKERN_TARGET_BEGIN

namespace contour
{
namespace
{

constexpr int kThreads = 64;

template <Step Which>
__global__ void __launch_bounds__(kThreads)
  stepKernel(const __grid_constant__ Job job, unsigned items)
{
  if (const unsigned item = blockIdx.x * kThreads + threadIdx.x; item < items)
  {
    const unsigned rows = kIsByRows<Which> ? job.rows : 1;
    runItem<Which>(job, item / rows, static_cast<int>(item % rows));
  }
}

} // namespace
} // namespace contour

VKERN_TARGET_END

namespace vkern::contour
{

template <>
void runStepOn<Target::Gpu>(Step step, const Job& job, Index items, gpu::Stream stream)
{
  using namespace cuda_target::contour;
  withStep(step,
    [&](auto which)
    {
      stepKernel<decltype(which)::value>
        <<<ceilDiv(items, kThreads), kThreads, 0, stream>>>(job, items);
    });
  gpu::checkLaunch("launching a step of the contour");
}

} // namespace vkern::contour
