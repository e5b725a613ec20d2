#include "measure/SlabStatistics.h"

namespace vkern
{

SlabStatistics::SlabStatistics(
  const Missing& missing, const Fills& carried, const Shape& shape, bool makesHistograms)
  : fills(FillFinder(missing, carried, shape, {}, {}).fills())
  , extrema(shape.components)
  , histograms(shape.components)
  , findsSentinels_(missing.findsSentinels)
  , shape_(shape)
  , makesHistograms_(makesHistograms)
{
}

void SlabStatistics::add(const Sources& values)
{
  FillFinder finder({ {}, findsSentinels_ }, fills, shape_, [&] { return values; }, {});
  finder.search();
  suspects_.insert(suspects_.end(), finder.fills().begin() + static_cast<Index>(fills.size()),
    finder.fills().end());
  extrema.include({ finder.extrema().begin(), finder.extrema().end() });
  if (makesHistograms_)
  {
    histograms.include(octaveHistogramsOf(values, shape_.components, finder.fills()));
  }
}

bool SlabStatistics::endPass(const Ranks& ranks)
{
  const std::vector<Extrema> all = ranks.allReduce(extrema);
  const Fills suspects = fillsInType(ranks.allGatherV(suspects_), shape_.type);
  const std::size_t known = fills.size();
  fills = withSentinels(fills, suspects, combined(all).largestMagnitude(), shape_.type);
  if (fills.size() < known + suspects.size())
  {
    *this = { { {}, false }, fills, shape_, makesHistograms_ };
    return false;
  }
  const std::vector<OctaveHistogram> joined = ranks.allReduce(histograms);
  extrema.assign(all.begin(), all.end());
  histograms.assign(joined.begin(), joined.end());
  return true;
}

} // namespace vkern
