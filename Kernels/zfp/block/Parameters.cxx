#include "zfp/block/Parameters.h"

#include "core/Error.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace vkern::zfp
{
namespace
{

int fewestBlockBits(ScalarType type)
{
  return visitCodable(type, [](auto zero) { return Traits<decltype(zero)>::kHeaderBits; });
}

} // namespace

Parameters Parameters::fixedRate(double rate, ScalarType type, int dims)
{
  const double rounded = std::floor(rate * valuesPerBlock(dims) + 0.5);
  const double bits = std::max<double>(rounded, fewestBlockBits(type));
  if (!(rate > 0 && rate <= kHighestRate && bits > 0))
  {
    std::ostringstream message;
    message << "a rate of " << rate
            << " is outside ZFP's range: at least one bit a block, and at most " << kHighestRate
            << " bits a value";
    throw InputError(message.str());
  }
  return { dims, static_cast<int>(bits) };
}

Parameters Parameters::fixedAccuracy(double tolerance, int dims)
{
  const double finite = std::min(tolerance, std::numeric_limits<double>::max());
  return { dims, 0, 64, tolerance > 0 ? std::ilogb(finite) : kLowestExponent };
}

int Parameters::mostBlockBits(ScalarType type) const
{
  constexpr int kLongestHeader = 19;
  const int planes = std::min(precision, 8 * static_cast<int>(sizeOf(type)));
  return blockBits > 0 ? blockBits : kLongestHeader + (planes + 1) * valuesPerBlock(dims) - 1;
}

void Parameters::validate(ScalarType type, const Index3& size) const
{
  const bool isCodable =
    visitCodable(type, [](auto zero) { return scalarTypeOf<decltype(zero)>(); }) == type;
  if (!isCodable || dims < 1 || dims > 3 || precision < 1 || precision > 64 ||
    rate() > kHighestRate ||
    (blockBits != 0 && (isReversible || blockBits < fewestBlockBits(type))))
  {
    throw InputError("the ZFP parameters are invalid for this type");
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    if (size[axis] < 0 || (axis >= dims && size[axis] > 1))
    {
      throw InputError("the view's size does not fit the dimensions of the ZFP parameters");
    }
  }
}

ScalarType codedTypeOf(ScalarType type, bool isLossless)
{
  if (isFloating(type))
  {
    return type;
  }
  if (isLossless)
  {
    return sizeOf(type) <= 4 ? ScalarType::Int32 : ScalarType::Int64;
  }
  return sizeOf(type) <= 2 ? ScalarType::Float32 : ScalarType::Float64;
}

} // namespace vkern::zfp
