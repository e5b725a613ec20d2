#include "sparse/compress/ActiveValues.h"

#include "measure/FillFinder.h"
#include "sparse/MapOperations.h"
#include "sparse/Sparsify.h"

namespace vkern::sparse
{
namespace
{

/// If a background is large enough to be a sentinel, or to keep another value from being one, this
/// searches the whole array and not just its active voxels.
void searchWithBackgrounds(const std::vector<Piece>& pieces, Request& request, const Ranks& ranks)
{
  const Shape& shape = pieces.front().values->shape();
  Sources values;
  Interval backgrounds;
  for (const Piece& piece : pieces)
  {
    const auto array = asSparse(piece.values);
    if (array && array->topology().voxels < product(array->shape().size))
    {
      values.push_back(searchable(array->values()));
      values.push_back(
        searchable(std::make_shared<PlainSource>(array->format().backgroundViews())));
      for (const ValueRange& component : array->measureBackground().components)
      {
        backgrounds.include(component.finite);
      }
    }
    else if (piece.values->rank() == kHere)
    {
      values.push_back(searchable(piece.values, piece.blanks));
    }
  }
  const double reach =
    sentinelGapIn(shape.type) * std::max(-backgrounds.lowest, backgrounds.highest);
  const bool matters = ranks.any(reach >= smallestSentinelIn(shape.type));
  FillFinder finder(
    { request.fills, request.findsSentinels && matters }, request.carriedFills, shape,
    [&] { return values; }, ranks);
  finder.search();
  request.carriedFills = finder.fills();
  request.findsSentinels &= !matters;
}

/// Returns the active values of a part that are not blanked, or a dense part as it is.
Piece rowOf(const Piece& part)
{
  const auto array = asSparse(part.values);
  if (!array)
  {
    return part;
  }
  const Topology& all = array->topology();
  if (!part.blanks.flags && part.box.size == array->shape().size)
  {
    return { array->values() };
  }
  const Topology kept = within(part.blanks.flags ? unblanked(all, part.blanks) : all,
    part.box.movedBy(all.layout.domain.origin));
  const BlockMap map = relay({ all, { array->channel(Backend::Cpu) } }, kept);
  return { SparseArray(kept, map.channels.front()).values() };
}

} // namespace

CompressedPiece BlankedArray::with(
  const std::shared_ptr<const Source>& values, CompressedPiece coded) const
{
  const auto result = std::make_shared<SparseArray>(array->topology(), array->format(), values);
  coded.source = values->storedBytes() < values->shape().bytes()
    ? result
    : std::make_shared<SparseArray>(array->topology(), result->channel(coded.backend));
  coded.countedBytes = coded.source->storedBytes();
  coded.comparison.includeExact(array->measureBackground());
  return coded;
}

ActiveValues::ActiveValues(
  const std::vector<Piece>& pieces, Request request, const PieceLayout& layout)
  : pieces(pieces)
  , request(std::move(request))
  , layout(pieces, layout)
  , isSparse(isAnySparse(pieces, layout.ranks))
  , usesPyramid(pyramid::serves(this->request, pieces.front().values->shape().type))
  , arrays(pieces.size())
  , rows(pieces)
{
  if (!isSparse)
  {
    return;
  }
  searchWithBackgrounds(pieces, this->request, layout.ranks);

  // ZFP codes the bricks of the whole lattice, so each piece must count as the lattice does.
  const bool needsLattice = !layout.extents.empty() && !usesPyramid;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const Piece& piece = pieces[index];
    auto& [array, flags, bits] = arrays[index];
    array = asSparse(piece.values);
    if (!array)
    {
      continue;
    }
    if (needsLattice && array->topology().layout.domain.origin != layout.extents[index].all.origin)
    {
      const BlockMap moved = array->mapAt(layout.extents[index].all.origin);
      array = std::make_shared<SparseArray>(moved.topology, moved.channels.front());
    }
    if (piece.blanks.flags)
    {
      bits = piece.blanks.bits;
      flags = gather(array->topology(), *piece.flags(), { "flags", ScalarType::UInt8, 1, Tuple(1) },
        Backend::Cpu);
    }
    rows[index] = array->topology().voxels == 0
      ? standInFor(piece)
      : Piece::whole(array->values(), arrays[index].blanks());
  }
}

pyramid::Statistics ActiveValues::statistics() const
{
  std::vector<Piece> parts = mapped(layout.partsHere(), rowOf);
  eraseIf(parts, [](const Piece& part) { return part.box.isEmpty(); });
  return { parts, pieces.front().values->shape(), request, layout.ranks, isSparse };
}

std::vector<CompressedPiece> ActiveValues::resultsOf(std::vector<CompressedPiece> ofRows) const
{
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    CompressedPiece& result = ofRows[index];
    if (const BlankedArray& own = arrays[index]; own.array && result.array)
    {
      result = own.with(result.source, result);
    }
    else if (own.array)
    {
      result.source = own.array;
      result.comparison.includeExact(own.array->measure());
      result.countedBytes = own.array->storedBytes();
    }
  }
  return ofRows;
}

CompressedPiece ActiveValues::withoutRows() const
{
  CompressedPiece rest;
  for (const BlankedArray& own : filtered(arrays, [](const auto& one) { return !!one.array; }))
  {
    rest.countedBytes += own.array->topology().bytes();
    rest.comparison.includeExact(own.array->measureBackground());
  }
  return rest;
}

Piece standInFor(const Piece& piece)
{
  return { std::make_shared<RemoteSource>(piece.values->shape(), 0) };
}

} // namespace vkern::sparse
