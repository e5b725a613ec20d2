#include "reduce/CrossRankLines.h"

#include "core/Overlaps.h"

#include <cstring>

namespace vkern::reduce
{

CrossRankLines::CrossRankLines(
  const std::vector<Place>& shares, const Shape& shape, int axis, bool isOneLine, Ranks ranks)
  : words_{ ScalarType::UInt64, {}, kStateWords * shape.components }
  , ranks_(std::move(ranks))
  , axis_(axis)
{
  const auto linesOf = [&](const Box& box)
  { return (isOneLine ? Box{ {}, { 1, 1, 1 } } : box).between(axis, 0, 1); };
  const auto layerOf = [&](const Box& lines, const Place& share)
  { return lines.between(axis, share.box.origin[axis], share.box.origin[axis] + 1); };
  std::vector<Box> sections;
  for (const Place& share : shares)
  {
    layers_.push_back({ layerOf(sections.emplace_back(linesOf(share.box)), share), share.rank });
  }
  bundles_ = slabsOf(linesOf({ {}, shape.size }), ranks_);
  for (const Place& bundle : bundles_)
  {
    own_ = bundle.isHere() ? bundle.box : own_;
  }
  for (const auto& [bundle, share] : overlapsBetween(boxesOf(bundles_, &Place::box), sections))
  {
    parts_.push_back({ layerOf(bundles_[bundle].box.intersection(sections[share]), shares[share]),
      bundles_[bundle].rank });
  }
  provideMemory(parts_, {}, words_, host_);
}

std::vector<Place> CrossRankLines::newLayers()
{
  std::vector<Place> layers = layers_;
  provideMemory(layers, {}, words_, host_);
  for (const Place& layer : layers)
  {
    if (layer.isHere())
    {
      std::memset(layer.values.front().data, 0, shapeOf(layer.values).bytes());
    }
  }
  return layers;
}

std::vector<Place> CrossRankLines::collect(const std::vector<Place>& layers)
{
  deliver(piecesOf(layers, words_), parts_, ranks_);
  std::vector<Place> own;
  std::copy_if(parts_.begin(), parts_.end(), std::back_inserter(own), std::mem_fn(&Place::isHere));
  std::sort(own.begin(), own.end(),
    [&](const Place& a, const Place& b) { return a.box.origin[axis_] < b.box.origin[axis_]; });
  return own;
}

void CrossRankLines::sendBack(const std::vector<Place>& layers) const
{
  deliver(piecesOf(parts_, words_), layers, ranks_);
}

} // namespace vkern::reduce
