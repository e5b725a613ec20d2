#pragma once

#include "reduce/Lines.h"
#include "source/Exchange.h"

namespace vkern::reduce
{

/// Joins the states of lines that pass through the shares of several ranks. Each rank joins the
/// states of one bundle of lines, so that none has more to do or to hold than the others.
///
/// A share's states are a layer of words, kStateWords for each component. On the lines' axis it
/// lies at the share's origin.
class CrossRankLines
{
public:
  /// The shares tile an array of `shape`. If `isOneLine` is set, the shares are slabs along the
  /// axis.
  CrossRankLines(
    const std::vector<RankBox>& shares, const Shape& shape, int axis, bool isOneLine, Ranks ranks);

  /// Returns a layer for each share. The layers of this rank get zeroed memory.
  std::vector<RankBox> newLayers();

  /// Returns the bundles of all ranks, placed at zero on the axis.
  const std::vector<RankBox>& bundles() const { return bundles_; }

  /// Returns this rank's bundle, which may be empty.
  const Box& ownBundle() const { return own_; }

  /// Returns the parts of all layers that lie in this rank's bundle, in order along the axis.
  /// Collective.
  std::vector<RankBox> collect(const std::vector<RankBox>& layers);

  /// Sends the parts that collect() returned, with any changes to them, to `layers`. Collective.
  void sendBack(const std::vector<RankBox>& layers) const;

  /// Calls `visit` on all cores for each line and component of a part that collect() returned. It
  /// passes the state's words, and the state's number in this rank's bundle.
  template <class Visit>
  void forEachState(const RankBox& part, Visit visit) const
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
  std::vector<RankBox> layers_;
  std::vector<RankBox> bundles_;
  Box own_;
  std::vector<RankBox> parts_; // of each layer in each bundle
  Stage host_{ Backend::Cpu };
};

} // namespace vkern::reduce
