#include "sparse/compress/SparseZfp.h"

#include "sparse/BrickStack.h"
#include "sparse/compress/Rounding.h"
#include "sparse/compress/WholeBricks.h"
#include "zfp/modes/BlockSample.h"

#include <cmath>

namespace vkern::sparse
{
namespace
{

bool hasVoxels(const BlankedArray& own)
{
  return own.array && own.array->topology().voxels > 0;
}

/// Returns the result for a row from that for its stack of bricks.
CompressedPiece unstacked(const SparseArray& array, const CompressedPiece& coded)
{
  CompressedPiece result = coded;
  result.source = BrickStack(array.topology()).unstacked(coded.array);

  // The codec has also measured the padding.
  result.comparison = compare(*array.values(), *result.source);
  for (int component = 0; component < array.format().components; ++component)
  {
    result.comparison.components[component].original =
      coded.comparison.components[component].original;
  }
  return result;
}

/// Rounds the row of an array, and codes it losslessly.
CompressedPiece compressRounded(
  const BlankedArray& own, const Rounding& rounding, Backend backend, const Progress& progress)
{
  Comparison errors;
  const Channel rounded = rounding.apply(own.array->channel(backend), own.blanks(), errors);
  const Piece row{ SparseArray(own.array->topology(), rounded).values() };
  CompressedPiece result =
    zfp::compressBlocks({ row }, zfp::losslessWith({}), backend, progress).front();
  result.comparison = errors;
  result.fills = rounding.guarantees().front().fills;
  result.bound = std::numeric_limits<double>::quiet_NaN();
  for (const zfp::ErrorGuarantee& guarantee : rounding.guarantees())
  {
    result.bound =
      std::isfinite(guarantee.bound) ? std::fmax(result.bound, guarantee.bound) : result.bound;
  }
  return result;
}

/// Returns a sparse array with some of the blocks of `whole`.
Stratum sampleOf(const SparseArray& whole, const Blanks& blanks, double share)
{
  const Topology& all = whole.topology();
  const Index words = all.layout.words();
  const std::vector<Index> picks = spreadOver(all.blocks(), shareOf(all.blocks(), share));
  const auto count = static_cast<Index>(picks.size());
  const Storage<Key> keys(Space::Host, count);
  const Storage<MaskWord> masks(Space::Host, count * words);
  for (Index block = 0; block < count; ++block)
  {
    keys.data()[block] = all.keys.data()[picks[block]];
    std::copy_n(all.masks.data() + picks[block] * words, words, masks.data() + block * words);
  }
  const auto some = Topology::checked(all.layout, keys, masks);
  const auto channel = Channel::allocate(whole.format(), Space::Host, some.voxels);
  forEachTile(Backend::Cpu, count, {},
    [&](Index block, Stage& stage)
    {
      whole.values()->readInto(all.placesOf({ picks[block], picks[block] + 1 }).box(), stage,
        crop(channel.views(), some.placesOf({ block, block + 1 }).box()));
    });
  const double weight = static_cast<double>(all.voxels) / static_cast<double>(some.voxels);
  return { Piece::whole(std::make_shared<SparseArray>(some, channel), blanks), weight, weight };
}

} // namespace

std::vector<CompressedPiece> compressWithZfp(
  const ActiveValues& active, Backend backend, const Progress& progress)
{
  const std::vector<BlankedArray>& arrays = active.arrays;
  const std::optional<WholeBricks> bricks = wholeBricksOf(active.pieces, arrays, active.layout);
  const auto rounding = bricks
    ? std::nullopt
    : std::optional(Rounding(active.rows, active.request, active.layout.ranks));
  const bool rounds = rounding && !rounding->guarantees().empty();
  const std::vector<std::size_t> withVoxels =
    indicesWhere(arrays.size(), [&](std::size_t index) { return hasVoxels(arrays[index]); });
  std::vector<Piece> toCode = active.rows;
  for (const std::size_t index : withVoxels)
  {
    toCode[index] = bricks ? bricks->stacks[index]
      : rounds             ? standInFor(toCode[index])
                           : toCode[index];
  }
  std::vector<CompressedPiece> results =
    zfp::compressBlocks(toCode, active.request, backend, progress, active.layoutOfRows());
  for (const std::size_t index : withVoxels)
  {
    const Progress ofRow =
      partOf(progress, static_cast<Index>(index), 1, static_cast<Index>(arrays.size()));
    results[index] = bricks ? unstacked(*arrays[index].array, results[index])
      : rounds              ? compressRounded(arrays[index], *rounding, backend, ofRow)
                            : results[index];
  }
  return active.resultsOf(std::move(results));
}

std::vector<Stratum> sampleForZfp(const ActiveValues& active, double share)
{
  std::vector<Stratum> strata;
  std::vector<Piece> dense = active.pieces;
  for (std::size_t index = 0; index < dense.size(); ++index)
  {
    if (const BlankedArray& own = active.arrays[index]; own.array)
    {
      const Piece piece = std::exchange(dense[index], standInFor(dense[index]));
      strata.push_back(share > 0.5 || !hasVoxels(own) ? Stratum{ piece }
                                                      : sampleOf(*own.array, piece.blanks, share));
    }
  }
  append(strata, zfp::sampleBlocks(dense, active.layout.extents, share));
  return strata;
}

} // namespace vkern::sparse
