#include "contour/Steps.h"

VKERN_TARGET_BEGIN

namespace contour
{
namespace
{

/// The job is a copy, so that the compiler knows that no result overwrites it.
template <Step Which>
__attribute__((noinline, flatten)) void runItems(const Job job, Index items)
{
  const int rows = kIsByRows<Which> ? job.rows : 1;
  for (unsigned item = 0; item < items / rows; ++item)
  {
    for (int y = 0; y < rows; ++y)
    {
      runItem<Which>(job, item, y);
    }
  }
}

} // namespace
} // namespace contour

VKERN_TARGET_END

namespace vkern::contour
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void runStepOn<target::kTarget>(Step step, const Job& job, Index items, gpu::Stream /*stream*/)
{
  target::contour::withStep(
    step, [&](auto which) { target::contour::runItems<decltype(which)::value>(job, items); });
}

} // namespace vkern::contour
