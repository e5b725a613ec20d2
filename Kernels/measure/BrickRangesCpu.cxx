#include "measure/BrickExtremes.h"

VKERN_TARGET_BEGIN

namespace
{

template <class T>
void measureBricks(const BrickJob& job)
{
  constexpr int kLanes = std::min(kWidth<T>, 1 << kLogOfBrickValues / 3);
  for (Index brick = 0; brick < job.count; ++brick)
  {
    const auto lanes = extremesIn<T, kLanes>(job, brick, 0, 1);
    auto all = noExtremes<T>();
    for (int lane = 0; lane < kLanes; ++lane)
    {
      all.include(lanes.lowest[lane], lanes.highest[lane]);
    }
    job.ranges[brick] = { static_cast<double>(all.lowest), static_cast<double>(all.highest) };
  }
}

} // namespace

VKERN_TARGET_END

namespace vkern
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void measureBricksOn<target::kTarget>(const BrickJob& job, gpu::Stream /*stream*/)
{
  visit(job.values.type, [&](auto zero) { target::measureBricks<decltype(zero)>(job); });
}

} // namespace vkern
