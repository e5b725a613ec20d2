#include "zfp/sparse/CompressSparse.h"

#include "sparse/BrickStack.h"
#include "sparse/SparseArray.h"
#include "sparse/Sparsify.h"
#include "sparse/WholeBricks.h"
#include "zfp/sparse/Rounding.h"

namespace vkern::zfp
{
namespace
{

using namespace sparse;

using Arrays = std::vector<BlankedArray>;

/// Returns each piece that is sparse and here, in the indices of the lattice if there is one.
Arrays sparseArraysOf(const std::vector<Piece>& pieces, const std::vector<PieceExtent>& extents)
{
  Arrays arrays(pieces.size());
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const Piece& piece = pieces[index];
    auto& [array, flags, bits] = arrays[index];
    array = asSparse(piece.values);
    if (array && !extents.empty() &&
      array->topology().layout.domain.origin != extents[index].all.origin)
    {
      const BlockMap moved = array->mapAt(extents[index].all.origin);
      array = std::make_shared<SparseArray>(moved.topology, moved.channels.front());
    }
    if (array && piece.blanks.flags)
    {
      bits = piece.blanks.bits;
      flags = gather(array->topology(), *piece.flags(), { "flags", ScalarType::UInt8, 1, Tuple(1) },
        Backend::Cpu);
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
CompressedPiece resultOf(const SparseArray& array, const CompressedPiece& coded, bool isStacked)
{
  const std::shared_ptr<const Source> values =
    isStacked ? BrickStack(array.topology()).unstacked(coded.array) : coded.array;
  CompressedPiece result = coded;
  result.source = withValues(array, values, coded.backend);
  result.countedBytes += result.source->storedBytes() - coded.array->storedBytes();
  if (isStacked) // whose padding the codec has measured too
  {
    result.comparison = compare(*array.values(), *values);
    for (int component = 0; component < array.format().components; ++component)
    {
      result.comparison.components[component].original =
        coded.comparison.components[component].original;
    }
  }
  result.comparison.includeExact(array.measureBackground());
  return result;
}

/// Returns a piece that the codec skips.
Piece standInFor(const Piece& piece)
{
  return { std::make_shared<RemoteSource>(piece.values->shape(), 0) };
}

/// Rounds the rows of the sparse arrays, and codes them losslessly. `toCode` has those rows, and is
/// left with the other pieces.
void compressRounded(const Arrays& arrays, std::vector<Piece>& toCode, const Rounding& rounding,
  Backend backend, const Progress& progress, std::vector<CompressedPiece>& results)
{
  std::vector<std::size_t> indices;
  std::vector<Piece> rows;
  std::vector<Comparison> errors;
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    if (const BlankedArray& own = arrays[index]; own.array && !results[index].source)
    {
      const Channel rounded =
        rounding.apply(own.array->channel(backend), own.blanks(), errors.emplace_back());
      indices.push_back(index);
      rows.push_back({ SparseArray(own.array->topology(), rounded).values() });
      toCode[index] = standInFor(toCode[index]);
    }
  }
  Request lossless{ Mode::Lossless };
  lossless.findsSentinels = false;
  const std::vector<CompressedPiece> coded = compress(rows, lossless, backend, progress);
  for (std::size_t row = 0; row < rows.size(); ++row)
  {
    CompressedPiece own = coded[row];
    own.comparison = errors[row];
    own.fills = rounding.guarantees().front().fills;
    CompressedPiece& result = results[indices[row]];
    result = resultOf(*arrays[indices[row]].array, own, false);
    result.bound = std::numeric_limits<double>::quiet_NaN();
    for (const ErrorGuarantee& guarantee : rounding.guarantees())
    {
      result.bound =
        std::isfinite(guarantee.bound) ? std::fmax(result.bound, guarantee.bound) : result.bound;
    }
  }
}

} // namespace

std::vector<CompressedPiece> compressSparse(const std::vector<Piece>& pieces, Request request,
  Backend backend, const Progress& progress, const PieceLayout& layout)
{
  std::vector<CompressedPiece> results(pieces.size());
  std::vector<Piece> toCode = pieces;
  const Arrays arrays = sparseArraysOf(pieces, layout.extents);
  const std::optional<WholeBricks> bricks =
    request.isBounded() ? std::nullopt : wholeBricksOf(pieces, arrays, layout);
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    if (const BlankedArray& own = arrays[index]; own.array && own.array->topology().voxels == 0)
    {
      results[index].source = own.array;
      results[index].comparison.includeExact(own.array->measure());
      results[index].countedBytes = own.array->storedBytes();
      toCode[index] = standInFor(pieces[index]);
    }
    else if (own.array)
    {
      toCode[index] =
        bricks ? bricks->stacks[index] : Piece::whole(own.array->values(), own.blanks());
    }
  }
  if (!bricks)
  {
    if (const Rounding rounding(toCode, request, layout.ranks); !rounding.guarantees().empty())
    {
      compressRounded(arrays, toCode, rounding, backend, progress, results);
    }
  }
  const std::vector<CompressedPiece> coded =
    compress(toCode, request, backend, progress, { layout.ranks });
  for (std::size_t index = 0; index < coded.size(); ++index)
  {
    if (const BlankedArray& own = arrays[index]; coded[index].array)
    {
      results[index] =
        own.array ? resultOf(*own.array, coded[index], bricks.has_value()) : coded[index];
    }
  }
  return results;
}

} // namespace vkern::zfp
