#include "zfp/stream/BlockRuler.h"

#include "zfp/block/BitCopy.h"
#include "zfp/block/Doubling.h"

VKERN_TARGET_BEGIN

namespace
{

using namespace zfp;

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
      if (!skipShortRuns(words, position, significant))
      {
        skipRuns(words, position, significant);
      }
    }
    return position - first + Index{ planes - plane } * values_;
  }

private:
  /// All runs of a plane at once, as PlaneCoder.h reads them. Does nothing and returns false unless
  /// they end within a word, and before the last coefficient.
  bool skipShortRuns(const StreamWord* words, Index& position, int& significant) const
  {
    const StreamWord bits = peekBits(words, position);
    const StreamWord code = bits >> 1;
    const StreamWord firsts = firstsOfPairs(code);
    const StreamWord ends = firsts & ~(code >> 1);
    const StreamWord used = (ends ^ (ends - 1)) & -(bits & 1);
    const int length = lowestOne(~used | StreamWord{ 1 } << 62) + static_cast<int>(bits & 1);
    const int covered = length - countOnes(firsts & used);
    if (length > 62 || significant + covered >= values_)
    {
      return false;
    }
    position += 1 + length;
    significant += covered;
    return true;
  }

  void skipRuns(const StreamWord* words, Index& position, int& significant) const
  {
    while (significant < values_)
    {
      const StreamWord bits = peekBits(words, position++);
      if (!(bits & 1))
      {
        break;
      }
      // The one that ends a run is left out where it is the last coefficient's.
      const int most = values_ - 1 - significant;
      const int zeros = lowestOne(bits >> 1 | StreamWord{ 1 } << most);
      position += zeros + (zeros < most);
      significant += zeros + 1;
    }
  }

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

  const Parameters& parameters_;
  int values_;
  bool isFloating_;
  bool isWide_;
};

} // namespace
VKERN_TARGET_END

namespace vkern::zfp
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
Index measureBlockOn<target::kTarget>(
  ScalarType type, const Parameters& parameters, const StreamWord* words, Index first)
{
  return target::BlockRuler(type, parameters).bitsAt(words, first);
}

} // namespace vkern::zfp
