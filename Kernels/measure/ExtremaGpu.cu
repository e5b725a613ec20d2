#include "measure/ExtremaKernels.h"
#include "measure/LowestTwo.h"

#include <cub/block/block_reduce.cuh>

VKERN_TARGET_BEGIN

namespace
{

constexpr int kThreads = 1024;
constexpr Index kMaxParts = 264;

template <class Scalar>
struct FillList
{
  int count = 0;
  Scalar values[kMaxFills] = {};
};

template <class Scalar>
struct Extremes
{
  LowestTwo<Scalar> low;
  LowestTwo<Scalar> negatedHigh;
  unsigned count;
};

template <class Scalar, int Axes>
__global__ void __launch_bounds__(kThreads) extremaKernel(const __grid_constant__ View view,
  const __grid_constant__ FillList<Scalar> fills, Extrema* extrema)
{
  constexpr Scalar kInfinity = std::numeric_limits<Scalar>::infinity();
  Extremes<Scalar> own{ { kInfinity, kInfinity }, { kInfinity, kInfinity }, 0 };
  const Index count = product(view.size);
#pragma unroll 4
  for (Index i = Index{ blockIdx.x } * kThreads + threadIdx.x; i < count; i += gridDim.x * kThreads)
  {
    const Scalar value = *view.at<Scalar>(unflatten<Axes>(i, view.size));
    bool counts = magnitude(value) < kInfinity;
    for (int fill = 0; fill < fills.count; ++fill)
    {
      counts &= value != fills.values[fill];
    }
    own.count += counts;
    own.low.add(counts ? value : kInfinity);
    own.negatedHigh.add(counts ? -value : kInfinity);
  }

  using Reduce = cub::BlockReduce<Extremes<Scalar>, kThreads>;
  __shared__ typename Reduce::TempStorage storage;
  own = Reduce(storage).Reduce(own,
    [](Extremes<Scalar> both, const Extremes<Scalar>& other)
    {
      both.low.add(other.low.first);
      both.low.add(other.low.second);
      both.negatedHigh.add(other.negatedHigh.first);
      both.negatedHigh.add(other.negatedHigh.second);
      both.count += other.count;
      return both;
    });
  if (threadIdx.x == 0)
  {
    extrema[blockIdx.x] = { own.low.first, own.low.second, -own.negatedHigh.first,
      -own.negatedHigh.second, own.count };
  }
}

template <class Scalar>
void searchView(View view, const Fills& fills, Extrema* extrema, Index parts, gpu::Stream queue)
{
  FillList<Scalar> list;
  list.count = static_cast<int>(std::min(fills.size(), std::size(list.values)));
  std::copy_n(fills.begin(), list.count, list.values);
  View same = view;
  joinAxes(view, same);
  const auto kernel =
    view.size[0] == product(view.size) ? extremaKernel<Scalar, 1> : extremaKernel<Scalar, 3>;
  kernel<<<parts, kThreads, 0, queue>>>(view, list, extrema);
}

} // namespace

VKERN_TARGET_END

namespace vkern
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void findExtremaOn<Target::Gpu>(
  const Components& values, const Fills& fills, Stage& stage, Extrema* extrema)
{
  const Index parts = std::clamp<Index>(
    ceilDiv(product(values.front().size), 8 * target::kThreads), 1, target::kMaxParts);
  const Index count = parts * static_cast<Index>(values.size());
  const auto collect = [=](void* host)
  {
    for (Index part = 0; part < count; ++part)
    {
      extrema[part / parts].include(static_cast<const Extrema*>(host)[part]);
    }
  };
  auto* written = static_cast<Extrema*>(stage.output(count * Index{ sizeof(Extrema) }, collect));
  for (std::size_t component = 0; component < values.size(); ++component, written += parts)
  {
    visitFloating(values[component].type,
      [&](auto zero)
      {
        target::searchView<decltype(zero)>(
          values[component], fills, written, parts, stage.stream());
      });
  }
  gpu::checkLaunch("launching the extrema kernel");
}

} // namespace vkern
