// The plugin never writes 4D blocks, so this decoder is scalar and shares nothing with the lanes of
// block/, whose planes must fit into one word.
#include "zfp/stream/Block4D.h"

#include "zfp/block/BitCopy.h"

#include <cmath>

namespace vkern::zfp
{
namespace
{

constexpr int kValues = kValuesPerBlock4D;

/// The format's order of the coefficients, each given as x + 4 y + 16 z + 64 w.
constexpr std::uint8_t kCodingOrder[kValues] = { 0, 1, 4, 16, 64, 5, 80, 17, 68, 65, 20, 2, 8, 32,
  128, 84, 81, 69, 21, 6, 18, 66, 24, 72, 9, 96, 33, 36, 129, 132, 144, 3, 12, 48, 192, 85, 82, 70,
  22, 73, 25, 88, 37, 100, 97, 148, 145, 133, 10, 160, 34, 136, 130, 40, 7, 19, 67, 28, 76, 13, 112,
  49, 52, 193, 196, 208, 86, 89, 101, 149, 161, 137, 41, 134, 38, 164, 26, 152, 146, 104, 98, 74,
  83, 71, 23, 77, 29, 92, 53, 116, 113, 212, 209, 197, 11, 35, 131, 44, 140, 14, 176, 50, 56, 194,
  200, 224, 90, 165, 102, 153, 150, 105, 168, 162, 138, 42, 87, 93, 117, 213, 27, 75, 99, 39, 135,
  147, 108, 45, 141, 156, 30, 78, 177, 180, 54, 114, 120, 57, 198, 210, 216, 201, 225, 228, 15, 240,
  51, 204, 195, 60, 169, 166, 154, 106, 91, 103, 151, 109, 157, 94, 181, 118, 121, 214, 217, 229,
  163, 139, 43, 142, 46, 172, 58, 184, 178, 232, 226, 202, 241, 205, 61, 199, 55, 244, 31, 220, 211,
  124, 115, 79, 170, 167, 155, 107, 158, 110, 173, 122, 185, 182, 233, 230, 218, 95, 245, 119, 221,
  215, 125, 242, 206, 62, 203, 59, 248, 47, 236, 227, 188, 179, 143, 171, 174, 186, 234, 246, 222,
  126, 219, 123, 249, 111, 237, 231, 189, 183, 159, 252, 243, 207, 63, 175, 250, 187, 238, 235, 190,
  253, 247, 223, 127, 254, 251, 239, 191, 255 };

/// Reads the bits of one block, and gives only zeros once they are used up.
class BlockBits
{
public:
  BlockBits(const StreamWord* words, Index first, Index end)
    : words_(words)
    , position_(first)
    , end_(end)
  {
  }

  Index position() const { return position_; }
  void skip(Index count) { position_ = std::min(position_ + count, end_); }

  /// Takes at most 64 bits.
  StreamWord take(int count)
  {
    const Index first = position_;
    skip(count);
    const Index taken = position_ - first;
    return peekBits(words_, first) & (taken < 64 ? (StreamWord{ 1 } << taken) - 1 : ~StreamWord{});
  }

  /// Takes zeros and the one that ends them, and returns the number of zeros. A run of `most` zeros
  /// has no one.
  int takeRun(int most)
  {
    const auto limit = static_cast<int>(std::min<Index>(most, end_ - position_));
    int zeros = 0;
    StreamWord bits = peekBits(words_, position_);
    while (bits == 0 && zeros < limit)
    {
      bits = peekBits(words_, position_ + (zeros += kStreamWordBits));
    }
    zeros = bits == 0 ? limit : std::min(limit, zeros + __builtin_ctzll(bits));
    position_ += zeros + (zeros < limit);
    return zeros;
  }

private:
  const StreamWord* words_;
  Index position_;
  Index end_;
};

struct BlockHeader
{
  int planes = 0;
  int exponent = 0;
  bool holdsRawBits = false; // of floating-point values, in the reversible mode
};

bool isReversible(const StreamMode& mode)
{
  return mode.lowestExponent < kLowestExponent;
}

template <class Scalar>
BlockHeader takeHeader(BlockBits& bits, const StreamMode& mode)
{
  using Type = Traits<Scalar>;
  BlockHeader header{ std::min(mode.precision, Type::kPlanes) };
  if constexpr (Type::kFloating)
  {
    if (bits.take(1) == 0)
    {
      return {};
    }
    header.holdsRawBits = isReversible(mode) && bits.take(1) != 0;
    if (!header.holdsRawBits)
    {
      constexpr int kGuardPlanes = 2 * (4 + 1);
      header.exponent = static_cast<int>(bits.take(Type::kHeaderBits - 1)) - Type::kExponentBias;
      header.planes =
        std::clamp(header.exponent - mode.lowestExponent + kGuardPlanes, 0, header.planes);
    }
  }
  if (isReversible(mode))
  {
    header.planes = static_cast<int>(bits.take(Type::kPlanes == 32 ? 5 : 6)) + 1;
  }
  return header;
}

/// A plane has a bit for each coefficient that is significant already, and runs for the others. If
/// `coded` is null, the planes are only passed over.
template <class UInt>
void takePlanes(BlockBits& bits, int planes, UInt* coded)
{
  int significant = 0;
  for (int plane = 0; plane < planes; ++plane)
  {
    const UInt weight = UInt{ 1 } << (8 * sizeof(UInt) - 1 - plane);
    for (int first = 0; coded && first < significant; first += kStreamWordBits)
    {
      StreamWord ones = bits.take(std::min(significant - first, kStreamWordBits));
      for (; ones != 0; ones &= ones - 1)
      {
        coded[first + __builtin_ctzll(ones)] |= weight;
      }
    }
    bits.skip(coded ? 0 : significant);
    for (; significant < kValues && bits.take(1) != 0; ++significant)
    {
      significant += bits.takeRun(kValues - 1 - significant);
      if (coded)
      {
        coded[significant] |= weight;
      }
    }
  }
}

template <class UInt>
UInt halved(UInt value)
{
  return static_cast<UInt>(static_cast<std::make_signed_t<UInt>>(value) >> 1);
}

/// Is LossyTransform's inverse lifting step.
template <class UInt>
void unliftLossy(UInt& x, UInt& y, UInt& z, UInt& w)
{
  const auto join = [](UInt& mean, UInt& distance)
  {
    const UInt sum = mean + distance;
    mean -= distance;
    distance = sum;
  };
  y += halved(w);
  w -= halved(y);
  join(w, y);
  join(x, z);
  join(z, y);
  join(x, w);
}

/// Is ReversibleTransform's inverse lifting step.
template <class UInt>
void unliftReversible(UInt& x, UInt& y, UInt& z, UInt& w)
{
  y += x;
  z += 2 * y - x;
  w += x + 3 * (z - y);
}

/// Undoes the lifting along the axis whose values lie `Step` apart, and then along the faster axes.
template <auto Unlift, int Step = kValues / 4, class UInt>
void correlate(UInt* block)
{
  for (UInt* lines = block; lines < block + kValues; lines += Index{ 4 } * Step)
  {
    for (int line = 0; line < Step; ++line)
    {
      Unlift(lines[line], lines[line + Step], lines[line + 2 * Step], lines[line + 3 * Step]);
    }
  }
  if constexpr (Step > 1)
  {
    correlate<Unlift, Step / 4>(block);
  }
}

template <class Scalar>
void decodeBlock(BlockBits& bits, const StreamMode& mode, Scalar* values)
{
  using Type = Traits<Scalar>;
  using UInt = typename Type::UInt;
  using Int = typename Type::Int;
  const BlockHeader header = takeHeader<Scalar>(bits, mode);
  if (!values)
  {
    takePlanes<UInt>(bits, header.planes, nullptr);
    return;
  }
  UInt coded[kValues] = {};
  takePlanes(bits, header.planes, coded);

  constexpr auto kNegabinary = static_cast<UInt>(0xaaaaaaaaaaaaaaaa);
  UInt block[kValues];
  for (int rank = 0; rank < kValues; ++rank)
  {
    block[kCodingOrder[rank]] = (coded[rank] ^ kNegabinary) - kNegabinary;
  }
  isReversible(mode) ? correlate<unliftReversible<UInt>>(block)
                     : correlate<unliftLossy<UInt>>(block);

  if (Type::kFloating && !header.holdsRawBits)
  {
    const auto scale = static_cast<Scalar>(std::ldexp(1.0, header.exponent - (Type::kPlanes - 2)));
    std::transform(block, block + kValues, values,
      [&](UInt integer) { return scale * static_cast<Scalar>(static_cast<Int>(integer)); });
    return;
  }
  if (header.holdsRawBits)
  {
    // Floating-point values have a sign and a magnitude, where the integers have two's complement.
    std::transform(block, block + kValues, block, [](UInt integer)
      { return static_cast<Int>(integer) < 0 ? integer ^ ~UInt{} >> 1 : integer; });
  }
  std::memcpy(values, block, sizeof(block));
}

} // namespace

Index decodeBlock4D(const PaddedBytes& bytes, Index start, const StreamFormat& format, void* values)
{
  const StreamMode& mode = format.mode;
  if (!values && mode.fewestBits == mode.mostBits)
  {
    return start + mode.mostBits;
  }
  BlockBits bits(bytes.words(), start, std::min(start + mode.mostBits, 8 * bytes.count() + 1));
  visitCodable(
    format.type, [&](auto zero) { decodeBlock(bits, mode, static_cast<decltype(zero)*>(values)); });
  return std::max(bits.position(), start + mode.fewestBits);
}

} // namespace vkern::zfp
