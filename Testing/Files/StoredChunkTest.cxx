// The header and the checksums of a stored chunk.
#include "pyramid/format/StoredChunk.h"

#include "core/Collections.h"
#include "core/Crc32.h"
#include "core/Error.h"

#include <gtest/gtest.h>

#include <cmath>

namespace vkern::pyramid
{
namespace
{

Bytes someBytes(Index count)
{
  return generated(count, [](Index place) { return static_cast<std::uint8_t>(place * place / 7); });
}

StoredChunk parsed(const Bytes& stored)
{
  return StoredChunk::parse(stored.data(), static_cast<Index>(stored.size()));
}

ChunkHeader linearHeader()
{
  return { { 3 }, { 64, 1, 7 },
    Coding::of(ScalarType::Float32, { -1, 2, 0.01 }).value_or(Coding()) };
}

TEST(Crc32, IsThatOfZlib)
{
  const std::string text = "The quick brown fox jumps over the lazy dog";
  EXPECT_EQ(crc32Of(text.data(), 43), 0x414FA339);
  EXPECT_EQ(crc32Of(text.data() + 5, 38, crc32Of(text.data(), 5)), 0x414FA339);
}

TEST(StoredChunk, KeepsBytesOfAnyLength)
{
  for (Index count = 8; count < 4200; ++count)
  {
    const Bytes coded = someBytes(count);
    ASSERT_EQ(parsed(storedChunkOf(linearHeader(), coded.data(), count)).coded, coded);
  }
  EXPECT_EQ(storedChunkOf(linearHeader(), someBytes(300).data(), 300).size(), 334);
}

TEST(StoredChunk, RefusesEveryFlippedBit)
{
  Bytes stored = storedChunkOf(linearHeader(), someBytes(2100).data(), 2100);
  for (std::size_t bit = 0; bit < 8 * stored.size(); ++bit)
  {
    stored[bit / 8] ^= 1 << bit % 8;
    ASSERT_THROW(parsed(stored), InputError) << bit;
    stored[bit / 8] ^= 1 << bit % 8;
  }
}

TEST(StoredChunk, RefusesHeadersThatCannotBeDecoded)
{
  const std::function<void(ChunkHeader&)> faults[] = {
    [](ChunkHeader& header) { header.geometry.dims = 0; },
    [](ChunkHeader& header) { header.size[1] = 65; },
    // NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
    [](ChunkHeader& header) { header.coding.scale = static_cast<Scale>(3); },
    [](ChunkHeader& header) { header.coding.type = ScalarType::UInt8; },
    [](ChunkHeader& header) { header.coding.unscaling.step = 0; },
    [](ChunkHeader& header) { header.coding.unscaling.offset = HUGE_VAL; },
    [](ChunkHeader& header) { header.coding.unscaling.scaledLowest = 1e9; },
  };
  for (const auto& fault : faults)
  {
    ChunkHeader header = linearHeader();
    fault(header);
    EXPECT_THROW(parsed(storedChunkOf(header, someBytes(99).data(), 99)), InputError);
  }
  EXPECT_THROW(parsed(storedChunkOf(linearHeader(), someBytes(7).data(), 7)), InputError);
}

} // namespace
} // namespace vkern::pyramid
