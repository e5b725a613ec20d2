#include "zfp/storage/LengthIndex.h"

#include <cstring>

namespace vkern::zfp
{
namespace
{

constexpr int kLengthBits = 13; // enough for a lossless block of 64 doubles
constexpr int kWidthBits = 4;
constexpr int kFormBits = kLengthBits + kWidthBits + 1;
constexpr std::uint32_t kNoForm = ~0U;
constexpr Index kCheckpointBlocks = 1024;
constexpr int kSpareBytes = sizeof(std::uint32_t);

std::uint32_t loadWord(const std::uint8_t* bytes)
{
  std::uint32_t word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

} // namespace

LengthIndex::LengthIndex(const std::uint16_t* lengths, Index count)
  : bytes_(
      (count * kLengthBits + ceilDiv(count, kGroupBlocks) * (kFormBits + 1)) / 8 + 1 + kSpareBytes)
{
  std::uint32_t bit = 0;
  std::uint32_t start = 0;
  std::uint32_t pending = 0;
  std::uint32_t lastForm = kNoForm;
  const auto put = [&, bytes = bytes_.data()](std::uint32_t value, int width)
  {
    pending |= value << bit % 8;
    std::memcpy(bytes + bit / 8, &pending, sizeof(pending));
    pending >>= (bit % 8 + width) / 8 * 8;
    bit += width;
  };
  for (Index first = 0; first < count; first += kGroupBlocks)
  {
    if (first % kCheckpointBlocks == 0)
    {
      checkpoints_.push_back({ bit, start });
      lastForm = kNoForm;
    }
    const std::uint16_t* end = lengths + std::min(first + kGroupBlocks, count);
    std::uint16_t shortest = lengths[first];
    std::uint16_t longest = 0;
    for (const std::uint16_t* length = lengths + first; length < end; ++length)
    {
      shortest = std::min(shortest, *length);
      longest = std::max(longest, *length);
      start += *length;
    }
    const int width = longest == shortest ? 0 : 32 - __builtin_clz(longest - shortest);
    const bool isSparse =
      std::count(lengths + first, end, shortest) * width > end - (lengths + first);
    const std::uint32_t form = shortest | (width | isSparse << kWidthBits) << kLengthBits;
    form == lastForm ? put(0, 1) : put(2 * form + 1, kFormBits + 1);
    lastForm = form;
    for (const std::uint16_t* length = lengths + first; width > 0 && length < end; ++length)
    {
      const std::uint32_t excess = *length - shortest;
      !isSparse ? put(excess, width) : excess > 0 ? put(2 * excess + 1, width + 1) : put(0, 1);
    }
  }
  bytes_.resize(bit / 8 + kSpareBytes);
  bytes_.shrink_to_fit();
}

Index LengthIndex::read(Index first, Index count, RecordWriter& writer, Cursor& cursor) const
{
  const Index checked = first - first % kCheckpointBlocks;
  if (cursor.index != this || cursor.block > first || cursor.block < checked)
  {
    const Checkpoint& checkpoint = checkpoints_[first / kCheckpointBlocks];
    cursor = { this, checked, checkpoint.start, checkpoint.indexBit };
  }
  Index block = cursor.block;
  Index start = cursor.start;
  std::uint32_t bit = cursor.bit;
  std::uint32_t form = cursor.form;
  const auto take = [&, bytes = bytes_.data()](std::uint32_t width)
  {
    const std::uint32_t value = loadWord(bytes + bit / 8) >> bit % 8 & ((1U << width) - 1);
    bit += width;
    return value;
  };
  const std::uint64_t endBefore = writer.end();
  while (block < first + count)
  {
    form = block % kGroupBlocks == 0 && take(1) ? take(kFormBits) : form;
    const std::uint32_t shortest = form % (1U << kLengthBits);
    const std::uint32_t width = (form >> kLengthBits) % (1U << kWidthBits);
    const bool isSparse = form >> (kFormBits - 1);
    const auto takeLength = [&] { return shortest + take(isSparse && !take(1) ? 0 : width); };
    const Index end = std::min(roundUp(block + 1, kGroupBlocks), first + count);
    for (; block < std::min(first, end); ++block)
    {
      start += takeLength();
    }
    for (; block < end; ++block)
    {
      writer.add(takeLength());
    }
  }
  cursor = { this, block, start + static_cast<Index>(writer.end() - endBefore), bit, form };
  return start;
}

Index LengthIndex::bytes() const
{
  return static_cast<Index>(bytes_.size() + checkpoints_.size() * sizeof(Checkpoint));
}

} // namespace vkern::zfp
