// A stored chunk of the pyramid codec: its header, and its decoding. Checksums would stop flipped
// bits at once, so the input is a chunk without them. One byte before it chooses what to decode.
#include "Fuzz/Fuzzing.h"
#include "core/Error.h"
#include "pyramid/Codec.h"
#include "pyramid/format/StoredChunk.h"

namespace vkern::fuzzing
{
namespace
{

/// Each buffer has just the size that the codec asks for, so that the sanitizer sees any excess.
void decode(const pyramid::StoredChunk& chunk, int choice)
{
  const pyramid::ChunkHeader& header = chunk.header;
  const Index3 size{ header.size[0], header.size[1], header.size[2] };
  const int level = choice % 4;
  const Index3 ofLevel =
    perAxis([&](int axis) { return ceilDiv(size[axis], Index{ 1 } << level); });
  const Index3 origin = perAxis([&](int axis) { return ofLevel[axis] * (choice / 4 % 4) / 4; });
  const Shape shape{ header.coding.type, minus(ofLevel, origin) };

  pyramid::ChunkExtent extent{ 0, static_cast<std::uint32_t>(chunk.coded.size()) };
  Bytes coded(roundUp(extent.bytes, 4));
  std::copy(chunk.coded.begin(), chunk.coded.end(), coded.begin());

  // A reader fetches no more of a chunk than the level needs.
  const Index needed = std::min<Index>(extent.bytes,
    bytesForLevel(header.coding, header.geometry, size, level, coded.data(), extent.bytes));
  coded = Bytes(coded.begin(), coded.begin() + roundUp(needed, 4));
  Bytes values(shape.bytes());

  // A workspace that is used again holds anything.
  Bytes workspace(pyramid::Capacity(header.coding, header.geometry, size).decoderBytes,
    static_cast<std::uint8_t>(choice | 15));
  std::uint32_t isDamaged = 0;
  pyramid::decode(header.coding, header.geometry,
    { size, interleaved(values.data(), shape).front(), origin, level },
    { coded.data(), &extent, &isDamaged }, workspace.data(), {});
}

} // namespace
} // namespace vkern::fuzzing

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count)
{
  using namespace vkern;
  fuzzing::Input input(bytes, count);
  const int choice = input.take<std::uint8_t>();
  const Bytes content(bytes + count - input.left(), bytes + count);

  // With this choice the input is taken for a whole stored chunk, to try the checksums' places.
  const Bytes stored = choice == UINT8_MAX ? content : pyramid::withChecksums(content);
  try
  {
    fuzzing::decode(
      pyramid::StoredChunk::parse(stored.data(), static_cast<Index>(stored.size())), choice);
  }
  catch (const InputError&)
  {
    return 0;
  }
  return 0;
}
