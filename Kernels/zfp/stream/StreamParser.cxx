#include "zfp/stream/StreamParser.h"

#include "core/Error.h"
#include "core/Overlaps.h"
#include "zfp/guarantee/PatchFormat.h"
#include "zfp/stream/BlockRuler.h"

namespace vkern::zfp
{
namespace
{

auto bestRuler()
{
  decltype(&measureBlockOn<Target::Baseline>) ruler = nullptr;
  dispatchOnCpu([&](auto target) { ruler = measureBlockOn<decltype(target)::value>; });
  return ruler;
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

StreamRuler::StreamRuler(const PaddedBytes& bytes, Index firstBit, const StreamFormat& format)
  : bytes_(bytes)
  , format_(format)
  , parameters_(format.parameters())
  , measure_(bestRuler())
{
  require(realProduct(blocksOf(format.size)) * std::max(format.mode.fewestBits, 1) <=
    static_cast<double>(8 * bytes.count() - firstBit));
}

Index StreamRuler::bitsAt(Index start) const
{
  const bool isFixed =
    format_.mode.fewestBits == parameters_.blockBits && parameters_.blockBits > 0;
  return isFixed ? parameters_.blockBits
                 : std::min<Index>(measure_(format_.type, parameters_, bytes_.words(), start),
                     format_.mode.mostBits);
}

void StreamRuler::require(bool isLongEnough) const
{
  if (!isLongEnough)
  {
    const std::vector<Index> size(format_.size.begin(), format_.size.begin() + format_.dims);
    throw InputError("the zfp stream is too short for its " +
      joinedText(size, " x ", [](Index length) { return std::to_string(length); }) + " values");
  }
}

RecordList StreamRuler::take(Index& start, Index count) const
{
  RecordList blocks;
  blocks.reserve(
    count, std::min(count * parameters_.mostBlockBits(format_.type), 8 * bytes_.count() - start));
  Index untaken = start; // blocks that lie as they are wanted are taken together
  for (Index block = 0; block < count; ++block)
  {
    const Index bits = bitsAt(start);
    const Index stored = padded(bits);
    const Index wanted = parameters_.blockBits > 0 ? parameters_.blockBits : bits;
    require(start + stored <= 8 * bytes_.count());
    blocks.announce(wanted);
    if (stored != wanted)
    {
      blocks.fill(bytes_.words(), untaken, start + bits - untaken);
      blocks.fillWithZeros(wanted - bits);
      untaken = start + stored;
    }
    start += stored;
  }
  blocks.fill(bytes_.words(), untaken, start - untaken);
  return blocks;
}

RecordList parseBlocks(const PaddedBytes& bytes, const StreamFormat& format)
{
  Index start = 0;
  return StreamRuler(bytes, start, format).take(start, product(blocksOf(format.size)));
}

Index bitsOfZeroBlock(ScalarType type, const Parameters& parameters)
{
  const StreamWord zeros[3] = {};
  return parameters.blockBits > 0 ? parameters.blockBits : bestRuler()(type, parameters, zeros, 0);
}

RecordList parsePatches(const std::vector<std::uint16_t>& lengths, const PaddedBytes& bytes,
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
