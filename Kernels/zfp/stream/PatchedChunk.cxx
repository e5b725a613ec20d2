#include "zfp/stream/PatchedChunk.h"

#include "core/Crc32.h"
#include "source/Conversion.h"
#include "zfp/codec/RecordWalk.h"

namespace vkern::zfp
{
namespace
{

constexpr Index kChecksumBytes = sizeof(std::uint32_t);
constexpr double ErrorGuarantee::* kNumbers[] = { &ErrorGuarantee::bound, &ErrorGuarantee::floor,
  &ErrorGuarantee::ceiling, &ErrorGuarantee::lowest, &ErrorGuarantee::highest };

void putBits(Bytes& bytes, const StreamWord* words, Index bits)
{
  const auto* first = reinterpret_cast<const std::uint8_t*>(words);
  bytes.insert(bytes.end(), first, first + ceilDiv(bits, 8));
}

/// Most blocks have no patch, or the same short one as their neighbours, so the lengths go in runs.
void putLengths(Bytes& bytes, const RecordList& patches, Index blocks)
{
  const auto lengthOf = [&](Index block)
  { return patches.count() > 0 ? patches.bitsOf(block) / 8 : 0; };
  for (Index first = 0, end = 0; first < blocks; first = end)
  {
    while (end < blocks && lengthOf(end) == lengthOf(first))
    {
      ++end;
    }
    const bool isRun = end - first > 1;
    putVarying(bytes, 2 * lengthOf(first) + isRun);
    if (isRun)
    {
      putVarying(bytes, end - first);
    }
  }
}

std::vector<std::uint16_t> takeLengths(ByteCursor& cursor, Index blocks)
{
  std::vector<std::uint16_t> lengths;
  for (Index left = blocks; left > 0;)
  {
    const Index code = cursor.takeVarying();
    const Index count = code % 2 == 1 ? cursor.takeVarying() : 1;
    cursor.require(code / 2 <= UINT16_MAX && count <= left);
    lengths.insert(lengths.end(), count, static_cast<std::uint16_t>(code / 2));
    left -= count;
  }
  return lengths;
}

ErrorGuarantee takeGuarantee(ByteCursor& cursor, ScalarType type)
{
  ErrorGuarantee guarantee;
  for (const auto number : kNumbers)
  {
    guarantee.*number = cursor.take<double>();
  }
  const int fills = cursor.take<std::uint8_t>();
  cursor.require(fills <= kMaxFills);
  guarantee.fills = generated(fills, [&](int) { return cursor.take<double>(); });
  guarantee.isWhole = !isFloating(type);
  return guarantee;
}

/// Returns the records of a list, whose lengths count `unitBits`. `directory` gets their index.
Records recordsOf(const RecordList& list, int unitBits, std::vector<std::uint64_t>& directory)
{
  directory.resize(Records::directoryBytes(list.count()) / sizeof(std::uint64_t));
  const Records records =
    Records::in(directory.data(), list.count(), const_cast<StreamWord*>(list.words()));
  RecordWriter writer(records);
  for (Index record = 0; record < list.count(); ++record)
  {
    writer.add(list.bitsOf(record) / unitBits);
  }
  writer.finish();
  return records;
}

/// A forged guarantee or patch can give any number, whose conversion would be undefined.
template <class Real>
void requireWithin(ScalarType type, const Real* values, Index count)
{
  const auto [lowest, beyond] = visit(type,
    [](auto zero)
    {
      using Limits = std::numeric_limits<decltype(zero)>;
      return std::pair(static_cast<double>(Limits::lowest()), std::ldexp(1.0, Limits::digits));
    });
  bool areWithin = true;
  for (Index place = 0; place < count; ++place)
  {
    areWithin &= values[place] >= lowest && values[place] < beyond;
  }
  if (!areWithin)
  {
    throw InputError("a compressed chunk has values that its type cannot hold");
  }
}

} // namespace

PatchedChunk PatchedChunk::parse(const PaddedBytes& stored)
{
  ByteCursor cursor(stored.data(), stored.count(), "a compressed chunk is malformed");
  const auto checksum = cursor.take<std::uint32_t>();
  if (checksum != crc32Of(stored.data() + kChecksumBytes, stored.count() - kChecksumBytes))
  {
    throw InputError("a checksum does not match");
  }
  const int kinds = cursor.take<std::uint8_t>();
  const bool hasGuarantee = kinds >= 16;
  cursor.require(kinds % 16 <= static_cast<int>(ScalarType::UInt64) && kinds < 32);
  const int headerBytes = cursor.take<std::uint8_t>();
  PatchedChunk chunk{ static_cast<ScalarType>(kinds % 16),
    StreamHeader::read(cursor.skip(headerBytes), headerBytes).format };
  const StreamFormat& format = chunk.format;
  cursor.require(format.type == codedTypeOf(chunk.type, !hasGuarantee) &&
    !(hasGuarantee && format.parameters().isReversible));
  if (hasGuarantee)
  {
    chunk.guarantee = takeGuarantee(cursor, chunk.type);
  }

  const Index streamBytes = cursor.takeVarying();
  Index bit = 8 * cursor.position();
  cursor.skip(streamBytes);
  const StreamRuler ruler(stored, bit, format);
  const Index blocks = product(blocksOf(format.size));
  chunk.blocks.stream = ruler.take(bit, blocks);
  ruler.require(bit <= 8 * cursor.position());
  if (hasGuarantee)
  {
    const std::vector<std::uint16_t> lengths = takeLengths(cursor, blocks);
    chunk.blocks.patches =
      parsePatches(lengths, stored, cursor.position(), format.type, format.dims);
  }
  return chunk;
}

Bytes PatchedChunk::header() const
{
  const StreamHeader standard = StreamHeader::of(format);
  Bytes bytes;
  put(bytes, static_cast<int>(type) + 16 * guarantee.has_value(), 1);
  put(bytes, ceilDiv(standard.bits, 8), 1);
  putBits(bytes, standard.words, standard.bits);
  if (guarantee)
  {
    for (const auto number : kNumbers)
    {
      put(bytes, *guarantee.*number);
    }
    put(bytes, guarantee->fills.size(), 1);
    for (const double fill : guarantee->fills)
    {
      put(bytes, fill);
    }
  }
  return bytes;
}

Bytes PatchedChunk::stored() const
{
  Bytes bytes(kChecksumBytes);
  append(bytes, header());
  putVarying(bytes, ceilDiv(blocks.stream.bits(), 8));
  putBits(bytes, blocks.stream.words(), blocks.stream.bits());
  if (guarantee)
  {
    putLengths(bytes, blocks.patches, blocks.stream.count());
    putBits(bytes, blocks.patches.words(), blocks.patches.bits());
  }
  const std::uint32_t checksum =
    crc32Of(&bytes[kChecksumBytes], static_cast<Index>(bytes.size()) - kChecksumBytes);
  std::memcpy(bytes.data(), &checksum, kChecksumBytes);
  return bytes;
}

void PatchedChunk::decodeInto(void* values) const
{
  const Shape coded{ format.type, format.size };
  const Buffer scratch = type == coded.type ? Buffer() : borrow(MemoryKind::Host, coded.bytes());
  const Components decoded = interleaved(scratch ? scratch.get() : values, coded);
  std::vector<std::uint64_t> directories[2];
  decode(recordsOf(blocks.stream, 1, directories[0]),
    blocks.patches.bits() > 0 ? recordsOf(blocks.patches, 8, directories[1]) : Records(), coding(),
    decoded.front());
  if (scratch && guarantee)
  {
    visitFloating(coded.type,
      [&](auto zero)
      {
        requireWithin(type, static_cast<const decltype(zero)*>(scratch.get()), product(coded.size));
      });
  }
  if (scratch)
  {
    convert(decoded, interleaved(values, { type, format.size }));
  }
}

} // namespace vkern::zfp
