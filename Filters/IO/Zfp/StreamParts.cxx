#include "IO/Zfp/StreamParts.h"

#include "Arrays/ArraySource.h"
#include "Arrays/MissingValues.h"
#include "Arrays/Table.h"
#include "Grid/BlockOwnership.h"
#include "IO/Zfp/FileZfpArray.h"
#include "core/Overlaps.h"
#include "encoding/BlockAlignedPiece.h"
#include "source/Conversion.h"
#include "zfp/modes/Compressor.h"
#include "zfp/stream/Chunks.h"

namespace vkern
{
namespace
{

/// ZFP has only four types. Other integers are written as the next of those, with their values.
class WidenedSource : public DerivedSource
{
public:
  using DerivedSource::DerivedSource;

  void readInto(const Box& box, Stage& /*stage*/, const Components& destination) const override
  {
    Stage host(Backend::Cpu);
    const View narrow = inner_->read(box, host).front();
    visitAmong<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::uint32_t,
      std::uint64_t>(narrow.type,
      [&](auto zero)
      {
        using From = decltype(zero);
        using To = std::conditional_t<(sizeof(From) < 4), std::int32_t, std::int64_t>;
        forEachRow<From, To>(narrow, destination.front(),
          [](const From* from, Index fromStride, To* to, Index toStride, Index count)
          {
            for (Index x = 0; x < count; ++x)
            {
              to[x * toStride] = from[x * fromStride]; // NOLINT(bugprone-signed-char-misuse)
              if (std::is_unsigned_v<From> && to[x * toStride] < 0)
              {
                throw InputError(
                  "a zfp stream holds no integers beyond 2^63. Save the array as .vkh5");
              }
            }
          });
      });
  }
};

std::shared_ptr<const Source> codable(std::shared_ptr<const Source> values)
{
  const Shape shape = values->shape();
  if (isFloating(shape.type) || shape.type == ScalarType::Int32 || shape.type == ScalarType::Int64)
  {
    return values;
  }
  const ScalarType type = sizeOf(shape.type) < 4 ? ScalarType::Int32 : ScalarType::Int64;
  if (values->rank() != kHere)
  {
    return std::make_shared<RemoteSource>(Shape{ type, shape.size }, values->rank());
  }
  return std::make_shared<WidenedSource>(Shape{ type, shape.size }, std::move(values));
}

/// Nothing unless `source`, whose first value lies at `origin`, shows a compressed array that has
/// the blocks of the whole which start in `owned`.
std::optional<zfp::StreamPart> streamPartOf(const std::shared_ptr<const Source>& source,
  const Index3& origin, const std::vector<Box>& owned, const Index3& size)
{
  const std::vector<Piece> parts = source ? piecesOf(source) : std::vector<Piece>();
  const auto array = parts.size() == 1 ? FileZfpArray::inMemory(parts.front().values) : nullptr;
  if (!array)
  {
    return std::nullopt;
  }
  const Box coded = Box{ parts.front().origin, array->shape().size }.movedBy(origin);
  zfp::StreamPart piece{ array, coded.origin, {} };
  bool fits = Box{ {}, size }.contains(coded) && dimsOf(coded.size) == dimsOf(size) &&
    blocksStartingIn(coded, size).origin == coded.origin;
  for (const Box& box : owned)
  {
    const Box& blocks = piece.blocks.emplace_back(blocksStartingIn(box, size));
    fits &= blocks.isEmpty() || coded.contains(blocks);
  }
  return fits ? std::optional(piece) : std::nullopt;
}

bool hasRoundedPart(const std::shared_ptr<const Source>& source)
{
  const EncodedSource* encoded = asEncoded(source.get());
  const auto isRounded = [&](const Piece& piece)
  { return piece.values != source && hasRoundedPart(piece.values); };
  return encoded ? encoded->isRounded() : anyOf(piecesOf(source), isRounded);
}

/// Nothing unless all pieces on all ranks are coded in one way.
std::optional<zfp::StreamFormat> commonFormatOf(
  const std::vector<zfp::StreamPart>& here, const Index3& size, const Ranks& ranks)
{
  const auto formatOf = [&](const zfp::StreamPart& piece)
  {
    return zfp::StreamFormat::of(
      piece.array->shape().type, size, piece.array->coding(0).parameters);
  };
  const auto formats = ranks.allGatherV(mapped(here, formatOf));
  const auto settingsOf = [](const zfp::StreamFormat& format)
  {
    const zfp::Parameters own = format.parameters();
    return std::tuple(own.dims, own.blockBits, own.precision, own.lowestExponent, own.isReversible);
  };
  const auto isLikeFirst = [&](const zfp::StreamFormat& format)
  { return settingsOf(format) == settingsOf(formats.front()); };
  return allOf(formats, isLikeFirst) ? std::optional(formats.front()) : std::nullopt;
}

/// A grid that is in one piece is written with its ghosts, and the pieces of one without them.
std::vector<PieceExtent> extentsInStream(
  vtkDataObject* volume, const DistributedBlocks& grids, const VolumeArray& array)
{
  const Box first{ {}, array.pieces.front().size };
  if (grids.size() == 1)
  {
    return { { first, first, { first } } };
  }
  const BlockOwnership ownership = ownershipOf(volume, grids, array.isOnCells);
  if (!ownership.whole)
  {
    throw InputError("the blocks of '" + array.name +
      "' tile no lattice, and a zfp stream holds one. Save it as .vkh5, or apply Extract Block "
      "first");
  }
  std::vector<PieceExtent> extents = extentsOf(ownership);
  const auto inWhole = [&](const Box& box) { return box.relativeTo(ownership.whole->origin); };
  for (auto& [all, real, owned] : extents)
  {
    all = inWhole(all);
    real = inWhole(real);
    owned = mapped(owned, inWhole);
  }
  return extents;
}

void requireBare(const VolumeArray& array)
{
  if (array.pieces.front().array->GetNumberOfComponents() > 1)
  {
    throw InputError("'" + array.name +
      "' has several components, and a zfp stream holds one. Save it as .vkh5, or apply Extract "
      "Component first");
  }
  if (anyOf(array.pieces, [](const ArrayPiece& piece) { return piece.blanks.flags; }))
  {
    throw InputError(
      "'" + array.name + "' has blanked entries, which a zfp stream cannot mark. Save it as .vkh5");
  }
}

/// A stream has no place for fill values, so it may hold only those that AutoFill finds again.
void requireNoLostFills(const VolumeArray& array, const Ranks& ranks)
{
  const Fills carried = fillValuesOf(array);
  if (carried.empty())
  {
    return;
  }
  const Shape shape =
    codable(sourceOf(array.pieces.back().array, array.pieces.back().size))->shape();
  const auto here = [&] { return searchablePiecesOf(array); };
  FillFinder reopened({}, {}, shape, here, ranks);
  reopened.search();
  FillFinder meant({ reopened.fills(), false }, carried, shape, here, ranks);
  if (meant.extrema().front().count < reopened.extrema().front().count)
  {
    throw InputError("'" + array.name + "' has fill values (" + listOf(carried) +
      "), which a zfp stream cannot mark. Save it as .vkh5, or to store them as ordinary numbers, "
      "apply ZFP Compress with Mode 'Lossless' and CarriedFills off first");
  }
}

} // namespace

StreamParts streamPartsOf(vtkDataObject* volume, const DistributedBlocks& grids,
  const VolumeArray& array, const Progress& progress)
{
  requireBare(array);
  const Ranks& ranks = grids.ranks();
  requireNoLostFills(array, ranks);
  std::vector<PieceExtent> extents = extentsInStream(volume, grids, array);
  const Index3 size = boundsOf(mapped(extents, &PieceExtent::real)).size;

  std::vector<zfp::StreamPart> here;
  bool isCoded = true;
  for (std::size_t index = 0; index < grids.size(); ++index)
  {
    if (const ArrayPiece& piece = array.pieces[index]; rankOf(piece.array) == kHere)
    {
      const auto source = currentBackingOf(piece.array, piece.size).source;
      if (source && hasRoundedPart(source))
      {
        throw InputError("'" + array.name +
          "' is compressed within an error bound, which a zfp stream cannot hold. Save it as "
          ".vkh5, or apply ZFP Decompress first to save its values without loss");
      }
      const auto coded =
        streamPartOf(source, extents[index].all.origin, extents[index].owned, size);
      const bool isBare = coded && zfp::isBare(*coded->array, 0);
      if (coded && !isBare && !coded->array->coding(0).parameters.isReversible)
      {
        throw InputError("'" + array.name +
          "' needs masks or corrections, which a zfp stream cannot hold. Save it as .vkh5, or "
          "apply ZFP Decompress first to save its values without loss");
      }
      isCoded &= isBare;
      here.push_back(coded.value_or(zfp::StreamPart()));
    }
  }
  if (const auto format = ranks.any(!isCoded) ? std::nullopt : commonFormatOf(here, size, ranks))
  {
    return { size, *format, here };
  }

  std::vector<Piece> pieces;
  for (std::size_t index = 0; index < grids.size(); ++index)
  {
    auto& [all, real, owned] = extents[index];
    const auto values = sourceOf(array.pieces[index].array, all.size);
    pieces.push_back(
      { codable(values->rank() == kHere ? partOf(values, all.origin, real) : values) });
    all = real;
  }
  Request lossless{ Mode::Lossless };
  lossless.findsSentinels = false;
  const auto results =
    zfp::compressBlocks(pieces, lossless, Backend::Auto, progress, { ranks, extents });
  here.clear();
  for (std::size_t index = 0; index < grids.size(); ++index)
  {
    if (const auto coded = streamPartOf(
          results[index].source, extents[index].all.origin, extents[index].owned, size))
    {
      here.push_back(*coded);
    }
  }
  const ScalarType type = pieces.front().values->shape().type;
  return { size, zfp::StreamFormat::of(type, size, zfp::Parameters::lossless(dimsOf(size))), here };
}

} // namespace vkern
