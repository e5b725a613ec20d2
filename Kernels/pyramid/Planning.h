// Decides what each component of an array must keep, from a request and from the array's values.
#pragma once

#include "encoding/Request.h"
#include "measure/Distribution.h"
#include "pyramid/format/Coding.h"
#include "source/Piece.h"

namespace vkern
{
class SlabStatistics;
}

namespace vkern::pyramid
{

/// Returns whether this codec is the one for a request. It also takes the integers of up to 16 bits
/// that any mode keeps without loss, for which ZFP has no type.
bool serves(const Request& request, ScalarType type);

/// Returns what a plan needs to know about the values. `roundsAlone` is as in Statistics.
DistributionRequest distributionsFor(
  const Request& request, ScalarType type, bool roundsAlone = false);

/// What the coding depends on, apart from the request's mode and bound.
struct Statistics
{
  /// `parts` must have each of this rank's values once. Only the request's fill values, its mode
  /// and its treatment of integers matter. So does ProtectSmallValues if each value `roundsAlone`.
  /// Collective.
  Statistics(const std::vector<Piece>& parts, const Shape& shape, const Request& request,
    const Ranks& ranks, bool roundsAlone = false);

  /// `found` must have the histograms that distributionsFor() may need.
  Statistics(const SlabStatistics& found, ScalarType type, const Request& request);

  ScalarType type;

  /// No decoded value may depend on its place. Small values are then protected one by one, also in
  /// an array of both signs.
  bool roundsAlone;

  Fills fills; // listed, carried and found
  std::vector<Extrema> extrema;
  std::vector<Distribution> distributions;

  /// The values are very large integers that mostly repeat, such as the ids of segments.
  bool hasLongLabels = false;
};

/// How to code an array.
struct Plan
{
  /// Returns nothing if the array must be exact, and this codec cannot make it small.
  static std::optional<Plan> of(const Statistics& statistics, const Request& request);

  std::vector<Coding> codings; // one for each component
  Fills fills;
  double bound = 0; // the largest error that is promised for any component
  Exactness exactness = Exactness::None;
};

} // namespace vkern::pyramid
