#include "zfp/SlabCompressor.h"

#include "core/Overlaps.h"
#include "pyramid/Compress.h"
#include "pyramid/PyramidArray.h"
#include "zfp/modes/BlockEncoder.h"
#include "zfp/modes/Compressor.h"

namespace vkern::zfp
{

std::vector<Box> SlabCompressor::slabsOf(const Index3& size, const Box& piece, Index count)
{
  const Index3 sides = pyramid::PyramidArray::chunksOf(size).side;
  const Index side = *std::max_element(sides.begin(), sides.end());
  const Box aligned = boxSpanning(
    [&](int axis) { return std::pair(piece.origin[axis] / side * side, piece.end(axis)); });
  const Tiling slabs(aligned.size, side, count);
  return generated(slabs.count(),
    [&](Index slab) { return slabs[slab].movedBy(aligned.origin).intersection(piece); });
}

SlabCompressor::SlabCompressor(
  const Shape& shape, PieceExtent piece, Request request, Backend backend)
  : shape_(shape)
  , piece_(std::move(piece))
  , request_(std::move(request))
  , backend_(backend)
  , usesPyramid_(pyramid::serves(request_, shape.type))
  , statistics_(std::in_place, Missing{ request_.fills, request_.findsSentinels },
      request_.carriedFills, shape,
      usesPyramid_ && pyramid::distributionsFor(request_, shape.type).mayNeedHistogram())
{
  if (!usesPyramid_ && BlockPlan::needsRanges(request_, shape.type))
  {
    integerRanges_.resize(shape.components);
  }
  else if (!usesPyramid_)
  {
    startBlocks(request_, statistics_->fills);
  }
}

int SlabCompressor::passesLeft() const
{
  return encoder_ ? 1 : statistics_ ? 2 : 0;
}

Box SlabCompressor::boxFor(const Box& slab) const
{
  return (statistics_ ? slab : Box()).boundingUnion(encoder_ ? encoder_->boxFor(slab) : Box());
}

void SlabCompressor::add(const Box& slab, const Piece& values)
{
  if (statistics_)
  {
    const auto partsOf = [&](const Blanks& blanks)
    {
      const auto inSlab = [&](const Box& box) { return box.intersection(slab); };
      return mapped(filtered(mapped(piece_.owned, inSlab), std::not_fn(&Box::isEmpty)),
        [&](const Box& box)
        { return partOf(searchable(values.values, blanks), values.origin, box); });
    };
    statistics_->add(partsOf(values.blanks));
    if (!integerRanges_.empty())
    {
      const std::vector<Extrema> found = findExtrema(partsOf({}), shape_.components);
      integerRanges_.include({ found.begin(), found.end() });
    }
  }
  if (encoder_ && !encoder_->boxFor(slab).isEmpty())
  {
    const Backend ran = encoder_->encode(slab, values, backend_);
    ranOn_ = ranOn_.value_or(ran) == ran ? ran : Backend::Auto;
  }
}

void SlabCompressor::endPass(const Ranks& ranks)
{
  if (statistics_)
  {
    // ZFP needs only the fill values, and one pass always finds those.
    if (!statistics_->endPass(ranks) && usesPyramid_)
    {
      return;
    }
    const SlabStatistics found = std::move(*statistics_);
    statistics_.reset();
    if (!encoder_ || (found.fills != fills_ && !isLossless_))
    {
      startEncoder(found, ranks);
      return;
    }
    fills_ = found.fills;
  }
  if (encoder_)
  {
    const Exactness exactness = result_.exactness;
    result_ = std::exchange(encoder_, nullptr)->finish();
    result_.backend = ranOn_.value_or(Backend::Cpu);
    result_.fills = fills_;
    result_.exactness = exactness;
  }
}

void SlabCompressor::startEncoder(const SlabStatistics& found, const Ranks& ranks)
{
  if (!usesPyramid_)
  {
    const std::vector<Extrema> all = ranks.allReduce(integerRanges_);
    integerRanges_.assign(all.begin(), all.end());
    startBlocks(request_, found.fills);
  }
  else if (const auto plan = pyramid::Plan::of({ found, shape_.type, request_ }, request_))
  {
    encoder_ = pyramid::newSlabEncoder(shape_, piece_, *plan);
    fills_ = found.fills;
    result_.exactness = plan->exactness;
  }
  else
  {
    startBlocks(losslessWith({}), found.fills);
    result_.exactness = Exactness::BoundTooFine;
  }
}

void SlabCompressor::startBlocks(const Request& request, const Fills& fills)
{
  BlockPlan plan(request, shape_.type, integerRanges_);
  plan.fills = fills_ = fills;
  isLossless_ = plan.isLossless;
  encoder_ = std::make_unique<BlockEncoder>(blocksAround(piece_, shape_), std::move(plan));
}

} // namespace vkern::zfp
