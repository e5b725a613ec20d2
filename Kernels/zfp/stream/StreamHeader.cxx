#include "zfp/stream/StreamHeader.h"

#include "core/Error.h"
#include "zfp/block/BitCopy.h"
#include "zfp/storage/CompressedArray.h"

#include <cstring>

namespace vkern::zfp
{
namespace
{

constexpr char kMagic[] = "zfp";
constexpr int kCodecVersion = 5;
constexpr int kLengthBits = 48;

// The ranges of the 12-bit modes.
constexpr int kFirstPrecision = 2048;
constexpr int kReversible = 2176;
constexpr int kFirstAccuracy = 2177;
constexpr int kLongMode = 4095;
constexpr int kExponentOffset = 16495;

static_assert(
  static_cast<int>(ScalarType::Int32) == 0 && static_cast<int>(ScalarType::Float64) == 3,
  "as in a header");

/// kLongMode if there is none.
int shortFormOf(const StreamMode& mode)
{
  const bool isUnlimited = mode.fewestBits == 1 && mode.mostBits == StreamMode::kNoMostBits;
  const bool hasAllPlanes = mode.precision == 64;
  const int aboveLowest = mode.lowestExponent - kLowestExponent;
  if (mode.fewestBits == mode.mostBits && mode.mostBits <= kFirstPrecision && hasAllPlanes &&
    aboveLowest == 0)
  {
    return mode.mostBits - 1;
  }
  if (isUnlimited && !hasAllPlanes && aboveLowest == 0)
  {
    return kFirstPrecision + mode.precision - 1;
  }
  if (isUnlimited && hasAllPlanes && aboveLowest != 0)
  {
    return aboveLowest < 0 ? kReversible : std::min(kFirstAccuracy + aboveLowest, kLongMode);
  }
  return kLongMode;
}

StreamMode modeOfShortForm(int form)
{
  if (form < kFirstPrecision)
  {
    return { form + 1, form + 1 };
  }
  StreamMode mode;
  mode.precision = form < kReversible ? form - kFirstPrecision + 1 : mode.precision;
  mode.lowestExponent += form < kReversible ? 0 : form - kFirstAccuracy;
  return mode;
}

} // namespace

StreamMode StreamMode::of(const Parameters& parameters)
{
  const bool isFixed = parameters.blockBits > 0;
  return { isFixed ? parameters.blockBits : 1, isFixed ? parameters.blockBits : kNoMostBits,
    parameters.precision,
    parameters.isReversible ? kLowestExponent - 1 : parameters.lowestExponent };
}

StreamFormat StreamFormat::of(ScalarType type, const Index3& size, const Parameters& parameters)
{
  return { type, parameters.dims, asCoded({ nullptr, type, size }, size, parameters.dims).size,
    StreamMode::of(parameters) };
}

Parameters StreamFormat::parameters() const
{
  // A reversible block tells its own number of planes, whatever the precision.
  Parameters found = mode.lowestExponent < kLowestExponent
    ? Parameters::lossless(dims)
    : Parameters{ dims, 0, std::min(mode.precision, 64), mode.lowestExponent };
  // Blocks that the limit may cut short are all padded to it.
  const bool isCut = mode.mostBits < found.mostBlockBits(type);
  found.blockBits = isCut ||
      (mode.fewestBits == mode.mostBits && !found.isReversible &&
        mode.mostBits <= kHighestRate * valuesPerBlock(dims))
    ? mode.mostBits
    : 0;
  if (mode.fewestBits < 0 || mode.fewestBits > mode.mostBits || mode.mostBits < 1 ||
    (isCut && found.isReversible))
  {
    throw InputError("the stream's expert mode limits its blocks in a way that cannot be read");
  }
  found.validate(type, size);
  return found;
}

bool StreamHeader::begins(const void* bytes, Index count)
{
  return count >= 3 && std::memcmp(bytes, kMagic, 3) == 0;
}

StreamHeader StreamHeader::read(const void* bytes, Index count, int mostDims)
{
  if (!begins(bytes, count))
  {
    throw InputError("it has no zfp header");
  }
  StreamHeader header;
  std::memcpy(header.words, bytes, std::min<Index>(count, 3 * sizeof(StreamWord)));
  header.bits = 24;
  const auto take = [&](int bits)
  {
    if (header.bits + bits > 8 * count)
    {
      throw InputError("its zfp header is cut short");
    }
    const StreamWord value = peekBits(header.words, header.bits) & ((StreamWord{ 1 } << bits) - 1);
    header.bits += bits;
    return static_cast<Index>(value);
  };
  const auto takeInt = [&](int bits) { return static_cast<int>(take(bits)); };

  if (const int version = takeInt(8); version != kCodecVersion)
  {
    throw InputError("it is of zfp codec " + std::to_string(version) +
      ", and only codec 5 (zfp 0.5 and later) can be read");
  }
  StreamFormat& format = header.format;
  format.type = static_cast<ScalarType>(take(2));
  format.dims = takeInt(2) + 1;
  if (format.dims > mostDims)
  {
    throw InputError("its zfp header has too many dimensions");
  }
  for (int axis = 0; axis < format.dims; ++axis)
  {
    (axis < 3 ? format.size[axis] : format.fourthLength) = take(kLengthBits / format.dims) + 1;
  }
  const int form = takeInt(12);
  format.mode = form < kLongMode
    ? modeOfShortForm(form)
    : StreamMode{ takeInt(15) + 1, takeInt(15) + 1, takeInt(7) + 1, takeInt(15) - kExponentOffset };
  return header;
}

StreamHeader StreamHeader::of(const StreamFormat& format)
{
  StreamHeader header{ format };
  const auto put = [&](Index value, int bits)
  {
    const StreamWord from[] = { static_cast<StreamWord>(value), 0 };
    appendBits(header.words, header.bits, from, 0, bits);
    header.bits += bits;
  };
  put(kMagic[0] | kMagic[1] << 8 | kMagic[2] << 16 | kCodecVersion << 24, 32);
  put(static_cast<int>(format.type), 2);
  put(format.dims - 1, 2);
  for (int axis = 0; axis < format.dims; ++axis)
  {
    const int bits = kLengthBits / format.dims;
    if (format.size[axis] > Index{ 1 } << bits)
    {
      throw InputError("a zfp header holds at most " + std::to_string(Index{ 1 } << bits) +
        " values on each of " + std::to_string(format.dims) + " axes. Turn Header off");
    }
    put(format.size[axis] - 1, bits);
  }
  put(shortFormOf(format.mode), 12);
  if (shortFormOf(format.mode) == kLongMode)
  {
    put(format.mode.fewestBits - 1, 15);
    put(format.mode.mostBits - 1, 15);
    put(format.mode.precision - 1, 7);
    put(format.mode.lowestExponent + kExponentOffset, 15);
  }
  return header;
}

} // namespace vkern::zfp
