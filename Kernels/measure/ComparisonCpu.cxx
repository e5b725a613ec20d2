#include "measure/Tally.h"

VKERN_TARGET_BEGIN

namespace
{

template <class Scalar, bool HasOriginal>
Tally<double> tallyRows(const ComparisonJob& job)
{
  constexpr int kLanes = kWidth<double>;
  const Index3 size = job.decoded.size;
  Tally<Doubles> tally = emptyTally<Doubles>();
  for (Index z = 0; z < size[2]; ++z)
  {
    for (Index y = 0; y < size[1]; ++y)
    {
      Index x = 0;
      for (; x + kLanes <= size[0]; x += kLanes)
      {
        addToTally<Scalar, HasOriginal>(tally, job, { x, y, z }, kLanes);
      }
      if (x < size[0])
      {
        addToTally<Scalar, HasOriginal>(tally, job, { x, y, z }, static_cast<int>(size[0] - x));
      }
    }
  }

  Tally<double> total = emptyTally<double>();
  for (int lane = 0; lane < kLanes; ++lane)
  {
    total = combine(total,
      { tally.lowestOriginal[lane], tally.highestOriginal[lane], tally.lowestDecoded[lane],
        tally.highestDecoded[lane], tally.lowestFinite[lane], tally.highestFinite[lane],
        tally.maxError[lane], tally.smallSquares[lane], tally.squares[lane],
        tally.largeSquares[lane], tally.maxRelativeError[lane], tally.shift[lane],
        tally.largeShift[lane], tally.count[lane] });
  }
  if constexpr (!HasOriginal)
  {
    total.lowestOriginal = total.lowestFinite;
    total.highestOriginal = total.highestFinite;
  }
  return total;
}

} // namespace

VKERN_TARGET_END

namespace vkern
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void tallyOn<target::kTarget>(
  const ComparisonJob& job, Tally<double>* tallies, int /*parts*/, gpu::Stream /*queue*/)
{
  const bool findsOnlyRanges = job.original.data == job.decoded.data &&
    job.original.stride == job.decoded.stride && job.fillCount == 0;
  *tallies = visit(job.decoded.type,
    [&](auto zero)
    {
      return findsOnlyRanges ? target::tallyRows<decltype(zero), false>(job)
                             : target::tallyRows<decltype(zero), true>(job);
    });
}

} // namespace vkern
