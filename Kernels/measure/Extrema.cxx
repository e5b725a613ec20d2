#include "measure/Extrema.h"

#include "exec/TileReduction.h"
#include "measure/ExtremaKernels.h"
#include "source/PieceLoop.h"

#include <algorithm>
#include <cmath>

namespace vkern
{
namespace
{

/// Merges two pairs of the first and the second distinct value in the order of `precedes`.
template <class Precedes>
void keepFirstTwo(
  double& first, double& second, double otherFirst, double otherSecond, Precedes precedes)
{
  second = std::min(second, otherSecond, precedes);
  if (first != otherFirst)
  {
    second = std::min(second, std::max(first, otherFirst, precedes), precedes);
  }
  first = std::min(first, otherFirst, precedes) + 0.0; // which zero came first must not matter
}

} // namespace

void Extrema::include(const Extrema& other)
{
  keepFirstTwo(lowest, aboveLowest, other.lowest, other.aboveLowest, std::less<>());
  keepFirstTwo(highest, belowHighest, other.highest, other.belowHighest, std::greater<>());
  count += other.count;
}

double Extrema::largestMagnitude() const
{
  return count > 0 ? std::max(std::abs(lowest), std::abs(highest)) : 0;
}

double Extrema::shareOfInnerRange(double share) const
{
  const long double range =
    static_cast<long double>(belowHighest) - aboveLowest; // may exceed a double
  const long double highestDouble = std::numeric_limits<double>::max();
  return range > 0
    ? std::nextafter(static_cast<double>(std::min(share * range, highestDouble)), 0.0)
    : 0;
}

std::vector<Extrema> findExtrema(
  const Sources& pieces, int components, const Fills& fills, const Ranks& ranks)
{
  std::vector<StateVector<Extrema>> ofPieces(pieces.size());
  const auto searchPiece = [&](std::size_t index)
  {
    const Source& piece = *pieces[index];
    const Tiling tiles = tilesToRead(backendNear(piece), piece);
    ofPieces[index] = reduceTiles<StateVector<Extrema>>(backendNear(piece), tiles.count(), {},
      [&](Index tile, Stage& stage, StateVector<Extrema>& extrema)
      {
        const Components values = piece.read(tiles[tile], stage);
        extrema.resize(values.size());
        dispatch(stage.space(), [&](auto target)
          { findExtremaOn<decltype(target)::value>(values, fills, stage, extrema.data()); });
      });
  };
  forEachPiece(workloadsOf(pieces), searchPiece);
  std::vector<Extrema> totals = combined(ofPieces);
  totals.resize(components);
  return ranks.allReduce(totals);
}

} // namespace vkern
