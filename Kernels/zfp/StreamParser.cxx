#include "zfp/StreamParser.h"

#include "runtime/Error.h"
#include "zfp/BitCopy.h"
#include "zfp/PatchFormat.h"

#include <cstring>

namespace vkern::zfp
{
namespace
{

// More than the longest block, and the words that a peek touches.
constexpr Index kSpareBytes = 1024;

/// Measures blocks without decoding them.
class BlockRuler
{
public:
  BlockRuler(ScalarType type, const Parameters& parameters)
    : parameters_(parameters)
    , values_(valuesPerBlock(parameters.dims))
    , isFloating_(isFloating(type))
    , isWide_(sizeOf(type) == 8)
  {
  }

  /// As if no limit on its bits cut it short.
  Index bitsAt(const StreamWord* words, Index first) const
  {
    Index position = first;
    const int planes = skipHeader(words, position);

    // Each plane has a bit for each coefficient that is significant already, and runs for the rest.
    int significant = 0;
    int plane = 0;
    for (; plane < planes && significant < values_; ++plane)
    {
      position += significant;
      while (significant < values_)
      {
        const StreamWord bits = peekBits(words, position++);
        if (!(bits & 1))
        {
          break;
        }
        // The one that ends a run is left out where it is the last coefficient's.
        const int most = values_ - 1 - significant;
        const int zeros = __builtin_ctzll(bits >> 1 | StreamWord{ 1 } << most);
        position += zeros + (zeros < most);
        significant += zeros + 1;
      }
    }
    return position - first + Index{ planes - plane } * values_;
  }

private:
  /// Returns the number of planes.
  int skipHeader(const StreamWord* words, Index& position) const
  {
    const auto take = [&](int bits)
    {
      position += bits;
      return static_cast<int>(peekBits(words, position - bits) & ((1U << bits) - 1));
    };
    const int exponentBits = isWide_ ? 11 : 8;
    const int mostPlanes = std::min(parameters_.precision, isWide_ ? 64 : 32);
    if (isFloating_ && !take(1))
    {
      return 0;
    }
    if (parameters_.isReversible)
    {
      position += isFloating_ && !take(1) ? exponentBits : 0;
      return take(isWide_ ? 6 : 5) + 1;
    }
    if (!isFloating_)
    {
      return mostPlanes;
    }
    const int exponent = take(exponentBits) - ((1 << (exponentBits - 1)) - 1);
    return std::clamp(
      exponent - parameters_.lowestExponent + 2 * (parameters_.dims + 1), 0, mostPlanes);
  }

  Parameters parameters_;
  int values_;
  bool isFloating_;
  bool isWide_;
};

[[noreturn]] void refuseAsShort(const StreamFormat& format)
{
  std::string size = std::to_string(format.size[0]);
  for (int axis = 1; axis < format.dims; ++axis)
  {
    size += " x " + std::to_string(format.size[axis]);
  }
  throw InputError("the zfp stream is too short for its " + size + " values");
}

bool isListOfEntries(const std::uint8_t* patch, int length, int valueBytes, int dims)
{
  int done = 0;
  while (done < length)
  {
    const int entry = patch[done++];
    if (entry >= PatchFormat::kMasked)
    {
      done += PatchFormat::maskBytes(dims);
    }
    else if (entry >= PatchFormat::kSingle && entry < PatchFormat::kEverywhere)
    {
      done += 1 + (patch[done] == PatchFormat::kLiteral ? valueBytes : 0);
    }
  }
  return done == length && length <= PatchFormat::mostBytes(dims, valueBytes);
}

} // namespace

StreamBytes::StreamBytes(Index count)
  : count_(count)
  , memory_(borrow(MemoryKind::Host, count + kSpareBytes))
{
  std::memset(data() + count, 0, kSpareBytes);
}

ParsedStream parseBlocks(const StreamBytes& bytes, Index firstBit, const StreamFormat& format)
{
  const Parameters parameters = format.parameters();
  const StreamMode& mode = format.mode;
  const Index end = 8 * bytes.count();
  const Index3 blocks = blocksOf(format.size);
  if (static_cast<double>(blocks[0]) * static_cast<double>(blocks[1]) *
      static_cast<double>(blocks[2]) * std::max(mode.fewestBits, 1) >
    static_cast<double>(end - firstBit))
  {
    refuseAsShort(format);
  }

  const BlockRuler ruler(format.type, parameters);
  ParsedStream parsed{ {}, firstBit };
  parsed.blocks.reserve(product(blocks), end - firstBit);
  Index untaken = firstBit; // blocks that lie as they are wanted are taken together
  for (Index block = 0; block < product(blocks); ++block)
  {
    const bool isFixed = mode.fewestBits == parameters.blockBits && parameters.blockBits > 0;
    const Index bits = isFixed
      ? parameters.blockBits
      : std::min<Index>(ruler.bitsAt(bytes.words(), parsed.endBit), mode.mostBits);
    const Index stored = std::max<Index>(bits, mode.fewestBits);
    const Index wanted = parameters.blockBits > 0 ? parameters.blockBits : bits;
    if (parsed.endBit + stored > end)
    {
      refuseAsShort(format);
    }
    parsed.blocks.announce(wanted);
    if (stored != wanted)
    {
      parsed.blocks.fill(bytes.words(), untaken, parsed.endBit + bits - untaken);
      parsed.blocks.fillWithZeros(wanted - bits);
      untaken = parsed.endBit + stored;
    }
    parsed.endBit += stored;
  }
  parsed.blocks.fill(bytes.words(), untaken, parsed.endBit - untaken);
  return parsed;
}

Index bitsOfZeroBlock(ScalarType type, const Parameters& parameters)
{
  const StreamWord zeros[3] = {};
  return parameters.blockBits > 0 ? parameters.blockBits
                                  : BlockRuler(type, parameters).bitsAt(zeros, 0);
}

RecordList parsePatches(const std::vector<std::uint16_t>& lengths, const StreamBytes& bytes,
  Index firstByte, ScalarType type, int dims)
{
  RecordList patches;
  Index next = firstByte;
  for (const int length : lengths)
  {
    if (next + length > bytes.count() ||
      !isListOfEntries(bytes.data() + next, length, static_cast<int>(sizeOf(type)), dims))
    {
      throw InputError("a patch is malformed");
    }
    patches.announce(8 * length);
    next += length;
  }
  if (next != bytes.count())
  {
    throw InputError("the patches do not match their lengths");
  }
  patches.fill(bytes.words(), 8 * firstByte, patches.bits());
  return patches;
}

} // namespace vkern::zfp
