// Moves the records of ZFP's blocks from the pieces of an array into the chunks of one dataset.
// Nothing is coded again.
#include "IO/Vkh5/Vkh5Values.h"
#include "IO/Vkh5/Vkh5Zfp.h"
#include "IO/Vkh5/ZfpFilterValues.h"
#include "IO/Zfp/FileZfpArray.h"
#include "core/Crc32.h"
#include "core/Overlaps.h"
#include "zfp/stream/Chunks.h"

#include <map>

namespace vkern::vkh5
{
namespace
{

using zfp::CodedBox;
using zfp::CompressedArray;
using zfp::PatchedChunk;

constexpr int kMaxBareComponents = 64; // more would leave too few chunks for each

const CompressedArray& arrayOf(const Piece& piece)
{
  return dynamic_cast<const CompressedArray&>(*piece.values);
}

/// Returns a chunk of that side without its blocks.
PatchedChunk modelOf(const CompressedArray& array, int component, const Index3& side)
{
  const zfp::Coding& coding = array.coding(component);
  return { array.shape().type, zfp::StreamFormat::of(array.codedType(), side, coding.parameters),
    coding.guarantee };
}

/// What the other ranks learn of a piece.
struct Offer
{
  auto fields() { return std::tie(blocks, isBare, headers); }

  Box blocks; // those that the piece touches and has whole, in the indices of the whole array
  bool isBare = true;
  std::vector<Bytes> headers{};
};

Offer offerOf(const Piece& piece, const Index3& size)
{
  const CompressedArray& array = arrayOf(piece);
  const Box stored = Box{ piece.origin, array.shape().size }.intersection({ {}, size });
  const Box touched = roundedOut(piece.placed(), zfp::kBlockSide).intersection(stored);
  bool fits = array.coding(0).parameters.dims == dimsOf(size);
  Offer offer{ boxSpanning(
    [&](int axis)
    {
      fits &= piece.origin[axis] % zfp::kBlockSide == 0 &&
        (array.shape().size[axis] == 1) == (size[axis] == 1);
      const Index end = touched.end(axis);
      return std::pair(touched.origin[axis], end < size[axis] ? end - end % zfp::kBlockSide : end);
    }) };
  for (int component = 0; fits && component < array.shape().components; ++component)
  {
    const PatchedChunk model = modelOf(array, component, { 1, 1, 1 });
    offer.headers.push_back(model.header());
    offer.isBare &= zfp::isBare(array, component) &&
      h5::filterValuesOf(model.format) == h5::filterValuesOf(modelOf(array, 0, { 1, 1, 1 }).format);
  }
  return offer;
}

CodedBox blocksIn(const Piece& piece, const Box& box, int component)
{
  const CompressedArray& array = arrayOf(piece);
  const Box whole = roundedOut(box.relativeTo(piece.origin), zfp::kBlockSide);
  return { box, array.blocksIn(whole.intersection({ {}, array.shape().size }), component) };
}

/// Pieces that were compressed together have the same records where they overlap. Collective.
bool agreeWhereShared(const std::vector<Piece>& pieces, const Ranks& ranks)
{
  struct Sum
  {
    std::size_t pair;
    std::uint64_t checksums;
  };
  std::vector<Sum> own;
  const Pairs pairs = overlapsAmong(mapped(pieces, &Piece::placed));
  for (std::size_t pair = 0; pair < pairs.size(); ++pair)
  {
    const Piece* both[] = { &pieces[pairs[pair].first], &pieces[pairs[pair].second] };
    for (const Piece* piece : both)
    {
      const int components = piece->values->rank() == kHere ? piece->values->shape().components : 0;
      own.insert(own.end(), components > 0, { pair, 0 });
      for (int component = 0; component < components; ++component)
      {
        const auto [stream, patches] =
          blocksIn(*piece, both[0]->placed().intersection(both[1]->placed()), component).blocks;
        own.back().checksums += crc32Of(stream.words(), ceilDiv(stream.bits(), 8)) +
          (std::uint64_t{ crc32Of(patches.words(), patches.bits() / 8) } << 32);
      }
    }
  }
  std::map<std::size_t, std::uint64_t> firsts;
  return allOf(ranks.allGatherV(own), [&](const Sum& sum)
    { return firsts.emplace(sum.pair, sum.checksums).first->second == sum.checksums; });
}

/// What this rank has for its chunks: its own pieces, and the records that others have sent.
struct Records
{
  /// Collective.
  Records(const std::vector<Piece>& pieces, const ChunkedShape& chunked, const Ranks& ranks)
    : components(chunked.shape.components)
  {
    const std::vector<RankBox> chunks = chunksWithRanks(chunked.grid, pieces);
    const Pairs pairs =
      overlapsBetween(mapped(chunks, &RankBox::box), mapped(pieces, &Piece::placed));
    std::vector<Message> toEach(ranks.count());
    for (const auto& [chunk, index] : pairs)
    {
      const Piece part = pieces[index].intersection(chunks[chunk].box);
      const auto number = static_cast<Index>(chunk);
      if (part.values->rank() == kHere && chunks[chunk].isHere())
      {
        own[number].push_back(part);
      }
      for (int component = 0;
        part.values->rank() == kHere && !chunks[chunk].isHere() && component < components;
        ++component)
      {
        toEach[chunks[chunk].rank].put(blocksIn(part, part.placed(), component));
      }
    }
    std::vector<Message> fromEach = ranks.exchange(std::move(toEach));
    for (const auto& [chunk, index] : pairs)
    {
      const int rank = pieces[index].values->rank();
      for (int component = 0; rank != kHere && chunks[chunk].isHere() && component < components;
        ++component)
      {
        received[static_cast<Index>(chunk) * components + component].push_back(
          fromEach[rank].take<CodedBox>());
      }
    }
  }

  std::vector<Index> numbers() const
  {
    return flattened(mapped(own,
      [&](const auto& entry)
      {
        return generated(
          components, [&](int component) { return entry.first * components + component; });
      }));
  }

  PatchedChunk chunkAt(Index number, const ChunkGrid& grid) const
  {
    const auto component = static_cast<int>(number % components);
    const std::vector<Piece>& pieces = own.at(number / components);
    std::vector<CodedBox> parts = mapped(
      pieces, [&](const Piece& piece) { return blocksIn(piece, piece.placed(), component); });
    if (received.count(number) > 0)
    {
      append(parts, received.at(number));
    }
    const CompressedArray& array = arrayOf(pieces.front());
    PatchedChunk chunk = modelOf(array, component, grid.side);
    chunk.blocks = zfp::chunkOf(std::move(parts), grid[number / components],
      zfp::bitsOfZeroBlock(array.codedType(), array.coding(component).parameters));
    return chunk;
  }

  int components;
  std::map<Index, std::vector<Piece>> own;         // by chunk
  std::map<Index, std::vector<CodedBox>> received; // by the number of a component's chunk
};

} // namespace

std::optional<Object> writeJoinedZfp(
  const std::vector<Piece>& pieces, const Index3& size, const Ranks& ranks, Plan& plan)
{
  std::vector<Piece> offered = pieces;
  std::vector<Offer> own;
  std::optional<Piece> model;
  for (Piece& piece : offered)
  {
    if (piece.values->rank() == kHere)
    {
      piece.values = FileZfpArray::inMemory(piece.values);
      own.push_back(offerOf(piece, size));
      model = piece;
    }
  }
  // The pieces are in the order of their ranks.
  const std::vector<Offer> offers = ranks.allGatherV(own);
  for (std::size_t index = 0; index < offers.size(); ++index)
  {
    offered[index].box = offers[index].blocks.relativeTo(offered[index].origin);
  }
  const auto isUnlike = [&](const Offer& offer)
  { return offer.headers.empty() || offer.headers != offers.front().headers; };
  const std::vector<Piece> parts = disjoint(offered);
  if (anyOf(offers, isUnlike) || !fill(mapped(parts, &Piece::placed), { {}, size }) ||
    !agreeWhereShared(offered, ranks))
  {
    return std::nullopt;
  }

  const Shape shape = pieces.front().values->shape().withSize(size);
  const bool isBare = shape.components <= kMaxBareComponents && allOf(offers, &Offer::isBare);
  const ChunkGrid grid =
    ChunkGrid::suiting(size, zfp::kBlockSide, std::max<Index>(kMaxChunks / shape.components, 1));
  const ChunkedShape chunked{ shape, grid, true };
  const auto records = std::make_shared<const Records>(parts, chunked, ranks);
  const Filter filter = isBare && model
    ? Filter{ hdf5::kZfpFilter, h5::filterValuesOf(modelOf(arrayOf(*model), 0, grid.side).format) }
    : Filter::own(hdf5::Codec::PatchedZfp, chunked);
  return plan.dataset(chunked, filter, records->numbers(),
    [records, grid, isBare](Index number, Stage& /*stage*/)
    {
      const PatchedChunk chunk = records->chunkAt(number, grid);
      if (!isBare)
      {
        return MadeChunk(chunk.stored());
      }
      PaddedBytes bytes(roundUp(chunk.blocks.stream.bits(), zfp::kStreamWordBits) / 8);
      std::memcpy(bytes.data(), chunk.blocks.stream.words(), bytes.count());
      return MadeChunk(std::move(bytes));
    });
}

} // namespace vkern::vkh5
