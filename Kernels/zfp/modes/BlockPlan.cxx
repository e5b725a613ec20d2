#include "zfp/modes/BlockPlan.h"

namespace vkern::zfp
{
namespace
{

constexpr double kLargestExactInteger = 0x1p53;

} // namespace

Parameters parametersOf(Mode mode, double parameter, ScalarType type, int dims)
{
  switch (mode)
  {
    case Mode::FixedRate:
      return Parameters::fixedRate(parameter, type, dims);
    case Mode::FixedPrecision:
      return Parameters::fixedPrecision(static_cast<int>(parameter), dims);
    case Mode::Lossless:
      return Parameters::lossless(dims);
    default:
      return Parameters::fixedAccuracy(parameter, dims);
  }
}

bool BlockPlan::needsRanges(const Request& request, ScalarType type)
{
  return !isFloating(type) && request.lossyIntegers && request.mode != Mode::Lossless;
}

BlockPlan::BlockPlan(const Request& request, ScalarType type, std::vector<Extrema> ranges)
  : mode(request.mode)
  , parameter(request.parameter)
  , type(type)
  , integerRanges(std::move(ranges))
  , isLossless(mode == Mode::Lossless || !(isFloating(type) || request.lossyIntegers) ||
      anyOf(integerRanges,
        [](const Extrema& found) { return found.largestMagnitude() >= kLargestExactInteger; }))
  , codedType(codedTypeOf(type, isLossless))
{
}

ErrorGuarantee BlockPlan::guaranteeOf(int component) const
{
  ErrorGuarantee guarantee;
  guarantee.fills = fills;
  guarantee.isWhole = !isFloating(type);
  if (guarantee.isWhole)
  {
    visit(type,
      [&](auto zero)
      {
        guarantee.floor =
          std::max(static_cast<double>(std::numeric_limits<decltype(zero)>::lowest()),
            -kLargestExactInteger);
        guarantee.ceiling = std::min(
          static_cast<double>(std::numeric_limits<decltype(zero)>::max()), kLargestExactInteger);
      });
  }
  if (guarantee.isWhole && integerRanges[component].lowest >= 0)
  {
    guarantee.floor = 0;
  }
  if (mode == Mode::FixedAccuracy)
  {
    guarantee.bound = parameter;
  }
  return guarantee;
}

std::vector<Coding> BlockPlan::codingsOf(const Shape& shape) const
{
  const int dims = dimsOf(shape.size);
  return generated(shape.components,
    [&](int component)
    {
      return isLossless
        ? Coding{ Parameters::lossless(dims) }
        : Coding{ parametersOf(mode, parameter, codedType, dims), guaranteeOf(component) };
    });
}

} // namespace vkern::zfp
