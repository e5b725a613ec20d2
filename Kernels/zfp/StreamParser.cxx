#include "zfp/StreamParser.h"

#include "runtime/Error.h"
#include "zfp/BitCopy.h"
#include "zfp/BlockRuler.h"
#include "zfp/PatchFormat.h"

#include <cstring>

namespace vkern::zfp
{
namespace
{

// More than the longest block, and the words that a peek touches.
constexpr Index kSpareBytes = 1024;

using Ruler = Index (*)(ScalarType, const Parameters&, const StreamWord*, Index);

Ruler bestRuler()
{
  Ruler ruler = nullptr;
  dispatchOnCpu([&](auto target) { ruler = measureBlockOn<decltype(target)::value>; });
  return ruler;
}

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

  const Ruler ruler = bestRuler();
  ParsedStream parsed{ {}, firstBit };
  parsed.blocks.reserve(product(blocks), end - firstBit);
  Index untaken = firstBit; // blocks that lie as they are wanted are taken together
  for (Index block = 0; block < product(blocks); ++block)
  {
    const bool isFixed = mode.fewestBits == parameters.blockBits && parameters.blockBits > 0;
    const Index bits = isFixed
      ? parameters.blockBits
      : std::min<Index>(
          ruler(format.type, parameters, bytes.words(), parsed.endBit), mode.mostBits);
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
  return parameters.blockBits > 0 ? parameters.blockBits : bestRuler()(type, parameters, zeros, 0);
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
