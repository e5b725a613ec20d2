#include "encoding/BoxReader.h"

#include "core/ChunkGrid.h"
#include "core/Overlaps.h"
#include "encoding/EncodedSource.h"
#include "source/JoinedSource.h"
#include "source/Resident.h"

#include <map>

namespace vkern
{
namespace
{

/// What the cache has of a chunk. On the GPU, those that were decoded together share memory.
struct Decoded
{
  Box box;
  Components values;
  std::shared_ptr<void> onHost;
  std::shared_ptr<Resident> onDevice;
};

ChunkGrid chunksOf(const Source& source)
{
  constexpr Index kSmallestSide = 64;
  const Index side = std::max(source.grain(), kSmallestSide);
  return { source.shape().size, { side, side, side } };
}

Index itemOf(Index chunk, Space space)
{
  return 2 * chunk + (space == Space::Device);
}

/// Gets boxes of the chunks of one source, from the cache where it can.
class ChunkReader
{
public:
  void want(Index chunk, const Box& box)
  {
    Box& wanted = chunks_[chunk].box;
    wanted = wanted.boundingUnion(box);
  }

  void read(const std::shared_ptr<const Source>& source, Stage& stage)
  {
    const EncodedSource& encoded = *asEncoded(source.get());
    std::map<Index3, std::vector<Index>> missingBySize; // The GPU needs many chunks at once.
    for (auto& [chunk, wanted] : chunks_)
    {
      const auto kept = encoded.cached().find<Decoded>(itemOf(chunk, stage.space()));
      const auto onDevice = kept && kept->onDevice ? kept->onDevice->current() : nullptr;
      if (kept && kept->box.contains(wanted.box) && (kept->onHost || onDevice))
      {
        stage.retain(onDevice ? std::const_pointer_cast<PlainSource>(onDevice) : kept->onHost);
        wanted = *kept;
        continue;
      }
      wanted.box = worthDecoding(encoded, wanted.box, stage.space());
      stage.space() == Space::Host ? decode(source, { chunk }, stage)
                                   : missingBySize[wanted.box.size].push_back(chunk);
    }
    for (const auto& [size, missing] : missingBySize)
    {
      decode(source, missing, stage);
    }
  }

  Components valuesIn(Index chunk, const Box& box) const
  {
    const Decoded& decoded = chunks_.at(chunk);
    return crop(decoded.values, box.relativeTo(decoded.box.origin));
  }

private:
  /// Widens a box by the values that cost nothing more. A core saves time on planes that it skips.
  static Box worthDecoding(const Source& source, const Box& box, Space space)
  {
    const Box planes = roundedOut(box, Source::kGrain);
    const Box whole = roundedOut(box, source.grain());
    const bool skipsPlanes = space == Space::Host && dimsOf(source.shape().size) == 3;
    return (skipsPlanes ? whole.between(2, planes.origin[2], planes.end(2)) : whole)
      .intersection({ {}, source.shape().size });
  }

  /// The chunks' boxes must have one size.
  void decode(
    const std::shared_ptr<const Source>& source, const std::vector<Index>& chunks, Stage& stage)
  {
    const std::vector<Box> boxes = mapped(chunks, [&](Index chunk) { return chunks_[chunk].box; });
    const Box one{ {}, boxes.front().size };
    const Index grain = source->grain();
    const int axis = one.size[2] == grain ? 2 : one.size[1] == grain ? 1 : 0;
    const Shape shape = source->shape().withSize(
      one.between(axis, 0, one.size[axis] * static_cast<Index>(chunks.size())).size);

    Decoded stack;
    if (stage.space() == Space::Host)
    {
      stage.retain(stack.onHost = allocate(shape.bytes()));
      stack.values = interleaved(stack.onHost.get(), shape);
    }
    else
    {
      stack.onDevice = Resident::create(shape, Resident::Kind::Copy);
      const auto memory = stack.onDevice ? stack.onDevice->current() : nullptr;
      stage.retain(std::const_pointer_cast<PlainSource>(memory));
      stack.values = memory ? memory->views() : stage.scratch(shape);
    }
    asEncoded(source.get())->readStackInto(boxes, axis, stage, stack.values);

    constexpr Index kEntryBytes = 256;
    const Index cost = kEntryBytes + (stack.onHost ? shape.withSize(one.size).bytes() : 0);
    Box place = one;
    for (const Index chunk : chunks)
    {
      Decoded& own = chunks_[chunk];
      own = { own.box, crop(stack.values, place), stack.onHost, stack.onDevice };
      place.origin[axis] += one.size[axis];

      // Only then is the chunk known to be sound, and can other streams read it.
      stage.onFinish([source, own, cost, item = itemOf(chunk, stage.space())]
        { asEncoded(source.get())->cached().keep(item, std::make_shared<Decoded>(own), cost); });
    }
  }

  std::map<Index, Decoded> chunks_;
};

/// What one piece has of a box, or one chunk of the piece if it is encoded.
struct Part
{
  Piece piece;
  Index chunk = -1;
};

void addPartsOf(const Piece& piece, std::vector<Part>& parts)
{
  if (!asEncoded(piece.values.get()))
  {
    parts.push_back({ piece });
    return;
  }
  const ChunkGrid chunks = chunksOf(*piece.values);
  for (const Index chunk : chunks.touching(piece.box))
  {
    parts.push_back({ piece.intersection(chunks[chunk].movedBy(piece.origin)), chunk });
  }
}

void addStoredForms(const Piece& piece, std::vector<Piece>& stored)
{
  for (const Piece& inner : piecesOf(piece.values))
  {
    const Piece part = inner.intersection(piece.box).relativeTo(minus({}, piece.origin));
    if (!part.box.isEmpty())
    {
      inner.values == piece.values ? stored.push_back(part) : addStoredForms(part, stored);
    }
  }
}

} // namespace

BoxReader::BoxReader(const Shape& shape, const std::vector<Piece>& pieces)
  : shape_(shape)
{
  for (const Piece& piece : pieces)
  {
    addStoredForms(piece, pieces_);
  }

  // The blocks of a composite may be parts of one stored array.
  const auto isOfFirst = [&](const Piece& piece)
  { return piece.values == pieces_.front().values && piece.origin == pieces_.front().origin; };
  const std::vector<Box> boxes = mapped(pieces_, &Piece::box);
  if (pieces_.size() > 1 && allOf(pieces_, isOfFirst) && overlapsAmong(boxes).empty() &&
    fill(boxes, boundsOf(boxes)))
  {
    pieces_ = { { pieces_.front().values, boundsOf(boxes), pieces_.front().origin } };
  }
}

Index BoxReader::deviceBytesFor(const Index3& size) const
{
  Index bytes = shape_.withSize(size).bytes();
  for (const Piece& piece : pieces_)
  {
    if (asEncoded(piece.values.get()))
    {
      // A decoder's scratch is about as large as its result, and as that of floats at the least.
      const Index3 chunk = chunksOf(*piece.values)[0].size;
      const Index decoded = shape_.withSize(chunk).bytes();
      bytes = std::max(bytes, decoded + std::max<Index>(decoded, product(chunk) * sizeof(float)));
    }
  }
  return bytes;
}

bool BoxReader::keepsValuesOnDevice() const
{
  return pieces_.size() == 1 &&
    (asEncoded(pieces_.front().values.get()) || pieces_.front().values->space() == Space::Device);
}

std::vector<Components> BoxReader::read(const std::vector<Box>& boxes, Stage& stage) const
{
  std::vector<std::vector<Part>> parts(boxes.size());
  std::vector<bool> isCovered(boxes.size());
  for (const auto& [box, piece] : overlapsBetween(boxes, mapped(pieces_, &Piece::placed)))
  {
    if (!isCovered[box])
    {
      addPartsOf(pieces_[piece].intersection(boxes[box]), parts[box]);
      isCovered[box] = pieces_[piece].placed().contains(boxes[box]);
    }
  }
  std::map<std::shared_ptr<const Source>, ChunkReader> readers;
  for (const Part& part : flattened(parts))
  {
    if (part.chunk >= 0)
    {
      readers[part.piece.values].want(part.chunk, part.piece.box);
    }
  }
  for (auto& [source, reader] : readers)
  {
    reader.read(source, stage);
  }

  const auto valuesOf = [&](const Part& part)
  {
    return part.chunk < 0 ? part.piece.values->read(part.piece.box, stage)
                          : readers[part.piece.values].valuesIn(part.chunk, part.piece.box);
  };
  return generated(boxes.size(),
    [&](std::size_t box)
    {
      if (isCovered[box] && parts[box].size() == 1)
      {
        return valuesOf(parts[box].front());
      }
      const Shape shape = shape_.withSize(boxes[box].size);
      Components joined = stage.scratch(shape);
      stage.clear(joined.front().data, shape.bytes());
      for (auto part = parts[box].rbegin(); part != parts[box].rend(); ++part)
      {
        stage.copy(
          valuesOf(*part), crop(joined, part->piece.placed().relativeTo(boxes[box].origin)));
      }
      return joined;
    });
}

} // namespace vkern
