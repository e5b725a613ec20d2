#pragma once

#include "reduce/Lines.h"
#include "source/Exchange.h"

namespace vkern::reduce
{

/// On all cores.
template <class Visit>
void forEachPosition(const Index3& size, Visit visit)
{
  const Tiling tiles(size, 1, 1 << 14);
  forEachTile(Backend::Cpu, tiles.count(), {},
    [&](Index tile, Stage& /*stage*/)
    {
      const Box box = tiles[tile];
      for (Index row = 0; row < box.size[1] * box.size[2]; ++row)
      {
        Index3 at = plus({ 0, row % box.size[1], row / box.size[1] }, box.origin);
        for (; at[0] < box.end(0); ++at[0])
        {
          visit(at);
        }
      }
    });
}

/// The states of lines that pass through the shares of several ranks. Each rank joins the states of
/// one bundle of lines, so that none has more to do or to hold than the others.
///
/// A share's states are a layer of words, kStateWords for each component. On the lines' axis it
/// lies at the share's origin.
class CrossRankLines
{
public:
  /// The shares tile an array of `shape`. If it `isOneLine`, they are slabs along the axis.
  CrossRankLines(
    const std::vector<Place>& shares, const Shape& shape, int axis, bool isOneLine, Ranks ranks);

  /// For each share, with zeroed memory if it is here.
  std::vector<Place> newLayers();

  /// Those of all ranks, at zero on the axis.
  const std::vector<Place>& bundles() const { return bundles_; }

  /// It may be empty.
  const Box& ownBundle() const { return own_; }

  /// What the layers have of this rank's bundle, in order along the axis.
  std::vector<Place> collect(const std::vector<Place>& layers);

  /// Sends what collect() gave, and has been changed since, to `layers`.
  void sendBack(const std::vector<Place>& layers) const;

  /// Calls `visit` on all cores with the words of each line and component of what collect() gave,
  /// and with the number of those in this rank's bundle.
  template <class Visit>
  void forEachState(const Place& part, Visit visit) const
  {
    const Index components = words_.components / kStateWords;
    const Box lines = part.box.between(axis_, 0, 1).relativeTo(own_.origin);
    forEachPosition(lines.size,
      [&](const Index3& position)
      {
        auto* words = part.values.front().at<std::uint64_t>(position);
        const Index line = flatten(plus(position, lines.origin), own_.size);
        for (Index component = 0; component < components; ++component)
        {
          visit(words + component * kStateWords, line * components + component);
        }
      });
  }

private:
  Shape words_;
  Ranks ranks_;
  int axis_;
  std::vector<Place> layers_;
  std::vector<Place> bundles_;
  Box own_;
  std::vector<Place> parts_; // of each layer in each bundle
  Stage host_{ Backend::Cpu };
};

} // namespace vkern::reduce
