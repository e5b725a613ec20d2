// Decides which numbers stand for a missing value: the fill values that the user lists, the fill
// values that the array carries, and the conventional sentinels among its values.
#pragma once

#include "measure/Extrema.h"
#include "measure/ValueRanges.h"

#include <functional>

namespace vkern
{

/// Holds the user's settings for missing values.
struct Missing
{
  std::vector<double> fills{};
  bool findsSentinels = true;
};

/// Returns the `numbers` that `type` can hold, as it holds them, each once and in their order.
Fills fillsInType(const std::vector<double>& numbers, ScalarType type);

/// Returns the largest value of `type` as a fill value.
double largestIn(ScalarType type);

/// Returns the magnitude below which no value of `type` is a sentinel.
double smallestSentinelIn(ScalarType type);

/// Returns how many times larger than every other value a sentinel must be.
double sentinelGapIn(ScalarType type);

/// Tells whether values in `range` could include a sentinel.
bool mayHoldSentinel(const Interval& range, ScalarType type);

/// Returns `fills`, followed by those `suspects` that lie far beyond all smaller ones and beyond
/// the other values. Throws InputError if that makes more fill values than the kernels take.
Fills withSentinels(
  const Fills& fills, const Fills& suspects, double largestOther, ScalarType type);

/// Returns `values` as a FillFinder reads them: as floating values, with NaN for the blanks.
std::shared_ptr<const Source> searchable(std::shared_ptr<const Source> values, Blanks blanks = {});

/// Tracks the fill values of one array during a job.
class FillFinder
{
public:
  /// `values` returns this rank's searchable() parts of the array, and is called only if they must
  /// be read. Throws InputError if there are more fill values than the kernels take.
  FillFinder(const Missing& missing, const Fills& carried, const Shape& shape,
    std::function<Sources()> values, Ranks ranks);

  /// Returns the fill values: first the listed, then the carried, and then the sentinels found so
  /// far.
  const Fills& fills() const { return fills_; }

  /// Returns each component's extrema without the fill values, and finds them on the first call.
  /// Collective.
  const std::vector<Extrema>& extrema();

  /// Adds the sentinels if they are asked for, and returns whether there were any. Collective.
  bool search();

private:
  std::vector<Extrema> extremaWithout(const Fills& fills) const;

  Fills fills_;
  bool needsSearch_;
  Shape shape_;
  std::function<Sources()> values_;
  Ranks ranks_;
  std::vector<Extrema> extrema_;
};

/// Runs `job`, which skips the finders' fill values and returns whether any rank saw a value of a
/// sentinel's size. Only then are the arrays searched, and the job runs again if they have
/// sentinels. So ordinary data is read once. Collective.
void runSkippingSentinels(
  const std::vector<FillFinder*>& finders, const std::function<bool()>& job);

} // namespace vkern
