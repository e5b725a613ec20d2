// Maps each step and the number of an item to its work, for both back ends.
#pragma once

#include "contour/Interpolation.h"
#include "contour/StepKernels.h"
#include "contour/Topology.h"

VKERN_TARGET_BEGIN

namespace contour
{

template <Step Which>
// NOLINTNEXTLINE(modernize-avoid-c-style-cast): The cast is clang's own, for the argument.
inline constexpr bool kIsByRows = Which == Step::Classify || Which == Step::Connect;

/// The rows of a plane count as one item here, of which `y` chooses one.
template <Step Which>
VKERN_INLINE void runItem(const Job& job, unsigned item, int y)
{
  const auto visit = static_cast<int>(item / job.planes);
  const auto z = static_cast<int>(item % job.planes);
  Which == Step::Classify    ? classify(job, visit, y, z)
    : Which == Step::Count   ? count(job, visit, z)
    : Which == Step::Number  ? number(job, visit, z)
    : Which == Step::Connect ? connect(job, visit, y, z)
    : Which == Step::Place   ? place(job, item)
                             : interpolate(job, item, Which == Step::Gather);
}

/// Calls `work` with the step as a type.
template <class Work, Step Which = Step::Classify>
void withStep(Step step, Work work)
{
  if (step == Which)
  {
    work(std::integral_constant<Step, Which>());
  }
  else if constexpr (Which != Step::Gather)
  {
    withStep<Work, Step(static_cast<int>(Which) + 1)>(step, work);
  }
}

} // namespace contour

VKERN_TARGET_END
