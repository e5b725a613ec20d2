#include "reduce/CrossRankLines.h"

#include "core/Overlaps.h"

#include <cstring>

namespace vkern::reduce
{

CrossRankLines::CrossRankLines(
  const std::vector<RankBox>& shares, const Shape& shape, int axis, bool isOneLine, Ranks ranks)
  : words_{ ScalarType::UInt64, {}, kStateWords * shape.components }
  , ranks_(std::move(ranks))
  , axis_(axis)
{
  const auto linesOf = [&](const Box& box)
  { return (isOneLine ? Box{ {}, { 1, 1, 1 } } : box).between(axis, 0, 1); };
  const auto layerOf = [&](const Box& lines, const RankBox& share)
  { return lines.between(axis, share.box.origin[axis], share.box.origin[axis] + 1); };
  std::vector<Box> sections;
  for (const RankBox& share : shares)
  {
    layers_.push_back({ layerOf(sections.emplace_back(linesOf(share.box)), share), share.rank });
  }
  bundles_ = slabsOf(linesOf({ {}, shape.size }), ranks_);
  for (const RankBox& bundle : bundles_)
  {
    own_ = bundle.isHere() ? bundle.box : own_;
  }
  for (const auto& [bundle, share] : overlapsBetween(mapped(bundles_, &RankBox::box), sections))
  {
    parts_.push_back({ layerOf(bundles_[bundle].box.intersection(sections[share]), shares[share]),
      bundles_[bundle].rank });
  }
  provideMemory(parts_, {}, words_, host_);
}

std::vector<RankBox> CrossRankLines::newLayers()
{
  std::vector<RankBox> layers = layers_;
  provideMemory(layers, {}, words_, host_);
  for (const RankBox& layer : layers)
  {
    if (layer.isHere())
    {
      std::memset(layer.values.front().data, 0, shapeOf(layer.values).bytes());
    }
  }
  return layers;
}

std::vector<RankBox> CrossRankLines::collect(const std::vector<RankBox>& layers)
{
  deliver(piecesOf(layers, words_), parts_, ranks_);
  std::vector<RankBox> own = filtered(parts_, &RankBox::isHere);
  std::sort(own.begin(), own.end(),
    [&](const RankBox& a, const RankBox& b) { return a.box.origin[axis_] < b.box.origin[axis_]; });
  return own;
}

void CrossRankLines::sendBack(const std::vector<RankBox>& layers) const
{
  deliver(piecesOf(parts_, words_), layers, ranks_);
}

} // namespace vkern::reduce
