#include "sparse/Compression.h"

#include "sparse/BrickStack.h"
#include "sparse/MapOperations.h"
#include "sparse/Rounding.h"
#include "sparse/SparseArray.h"
#include "sparse/Sparsify.h"
#include "sparse/WholeBricks.h"

#include <optional>

namespace vkern::sparse
{
namespace
{

using Arrays = std::vector<std::optional<BlankedArray>>;

/// Returns each piece that is sparse and here, in the indices of the lattice if there is one.
Arrays sparseArraysOf(
  const std::vector<zfp::Piece>& pieces, const std::vector<zfp::Footprint>& footprints)
{
  Arrays arrays(pieces.size());
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    auto array = std::dynamic_pointer_cast<const SparseArray>(pieces[index].source);
    if (!array)
    {
      continue;
    }
    const Index3 origin = array->topology().layout.domain.origin;
    if (!footprints.empty() && origin != footprints[index].all.origin)
    {
      const BlockMap moved = shift({ array->topology(), { array->channel(Backend::Auto) } },
        minus(footprints[index].all.origin, origin));
      array = std::make_shared<SparseArray>(moved.topology, moved.channels.front());
    }
    BlankedArray& own = arrays[index].emplace(BlankedArray{ array });
    if (const Blanks& blanks = pieces[index].blanks; blanks.flags)
    {
      own.bits = blanks.bits;
      own.flags = gather(array->topology(), PlainSource(blanks.flagsOf(array->shape().size)),
        { "flags", ScalarType::UInt8, 1, Tuple(1) }, Backend::Cpu);
    }
  }
  return arrays;
}

/// Returns the array with other values. They are kept plain if coding has made them no smaller.
std::shared_ptr<const Source> withValues(
  const SparseArray& array, const std::shared_ptr<const Source>& values, Backend backend)
{
  const auto coded = std::make_shared<SparseArray>(array.topology(), array.format(), values);
  return values->storedBytes() < values->shape().bytes()
    ? coded
    : std::make_shared<SparseArray>(array.topology(), coded->channel(backend));
}

/// Puts `coded` in the place of the array's values, as bricks if `isStacked`.
CompressedPiece resultOf(
  const SparseArray& array, const zfp::CompressedPiece& coded, bool isStacked)
{
  const std::shared_ptr<const Source> values =
    isStacked ? BrickStack(array.topology()).unstacked(coded.array) : coded.array;
  CompressedPiece result{ withValues(array, values, coded.backend), coded.comparison, coded };
  if (isStacked) // whose padding the codec has measured too
  {
    result.comparison = compare(*array.values(), *values);
    for (int component = 0; component < array.format().components; ++component)
    {
      result.comparison.components[component].original =
        coded.comparison.components[component].original;
    }
  }
  result.comparison.include(array.measureBackground());
  return result;
}

/// Returns a piece that the codec skips.
zfp::Piece standInFor(const zfp::Piece& piece)
{
  return { std::make_shared<RemoteSource>(piece.source->shape(), 0) };
}

/// Rounds the rows of the sparse arrays, and codes them losslessly. `toCode` has those rows, and is
/// left with the other pieces.
void compressRounded(const Arrays& arrays, std::vector<zfp::Piece>& toCode,
  const Rounding& rounding, Backend backend, const Progress& progress,
  std::vector<CompressedPiece>& results)
{
  std::vector<std::size_t> indices;
  std::vector<zfp::Piece> rows;
  std::vector<Comparison> errors;
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    if (const std::optional<BlankedArray>& own = arrays[index]; own && !results[index].source)
    {
      const Channel rounded =
        rounding.apply(own->array->channel(backend), own->blanks(), errors.emplace_back());
      indices.push_back(index);
      rows.push_back({ SparseArray(own->array->topology(), rounded).values() });
      toCode[index] = standInFor(toCode[index]);
    }
  }
  zfp::Request lossless{ zfp::Mode::Lossless };
  lossless.findsSentinels = false;
  const std::vector<zfp::CompressedPiece> coded = zfp::compress(rows, lossless, backend, progress);
  for (std::size_t row = 0; row < rows.size(); ++row)
  {
    zfp::CompressedPiece own = coded[row];
    own.comparison = errors[row];
    own.fills = rounding.guarantees().front().fills;
    CompressedPiece& result = results[indices[row]];
    result = resultOf(*arrays[indices[row]].value_or(BlankedArray()).array, own, false);
    result.rounding = rounding.guarantees();
  }
}

} // namespace

Index CompressedPiece::countedBytes() const
{
  return source->storedBytes() -
    (coded.array ? coded.array->storedBytes() - coded.countedBytes : 0);
}

std::vector<CompressedPiece> compress(const std::vector<zfp::Piece>& pieces,
  const zfp::Request& request, Backend backend, const Progress& progress,
  zfp::PieceLayout pieceLayout)
{
  std::vector<CompressedPiece> results(pieces.size());
  std::vector<zfp::Piece> toCode = pieces;
  const Arrays arrays = sparseArraysOf(pieces, pieceLayout.footprints);
  std::optional<WholeBricks> bricks;
  if (pieceLayout.ranks.any(std::any_of(
        arrays.begin(), arrays.end(), [](const auto& array) { return array.has_value(); })))
  {
    bricks = wholeBricksOf(pieces, arrays, pieceLayout);
    pieceLayout.footprints.clear();
    for (std::size_t index = 0; index < pieces.size(); ++index)
    {
      if (const std::optional<BlankedArray>& own = arrays[index];
        own && own->array->topology().voxels == 0)
      {
        results[index] = { own->array, own->array->measure() };
        toCode[index] = standInFor(pieces[index]);
      }
      else if (own)
      {
        toCode[index] =
          bricks ? bricks->stacks[index] : zfp::Piece{ own->array->values(), own->blanks() };
      }
    }
    if (!bricks)
    {
      if (const Rounding rounding(toCode, request, pieceLayout.ranks);
        !rounding.guarantees().empty())
      {
        compressRounded(arrays, toCode, rounding, backend, progress, results);
      }
    }
  }
  const std::vector<zfp::CompressedPiece> coded =
    zfp::compress(toCode, request, backend, progress, pieceLayout);
  for (std::size_t index = 0; index < coded.size(); ++index)
  {
    if (const std::optional<BlankedArray>& own = arrays[index]; coded[index].array)
    {
      results[index] = own
        ? resultOf(*own->array, coded[index], bricks.has_value())
        : CompressedPiece{ coded[index].shown, coded[index].comparison, coded[index] };
    }
  }
  return results;
}

} // namespace vkern::sparse
