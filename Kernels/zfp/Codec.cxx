#include "zfp/Codec.h"

#include "zfp/CodecKernels.h"

#include <algorithm>
#include <cmath>
#include <sstream>

namespace vkern::zfp
{
namespace
{

int fewestBlockBits(ScalarType type)
{
  return visit(type, [](auto zero) { return Traits<decltype(zero)>::kHeaderBits; });
}

/// Throws unless the call is valid, and tells whether there is anything to code.
bool hasBlocks(const View& values, const Parameters& parameters)
{
  if (parameters.dims < 1 || parameters.dims > 3 ||
    parameters.blockBits < std::max(fewestBlockBits(values.type), 1) ||
    parameters.rate() > kHighestRate)
  {
    throw InputError("the ZFP parameters are invalid; make them with Parameters::fixedRate");
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    if (values.size[axis] < 0 || (axis >= parameters.dims && values.size[axis] > 1))
    {
      throw InputError("the view's size does not fit the dimensions of the ZFP parameters");
    }
  }
  return product(values.size) > 0;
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

void encode(const View& values, const Parameters& parameters, StreamWord* stream, gpu::Stream queue)
{
  if (hasBlocks(values, parameters))
  {
    dispatch(values.space,
      [&](auto target) { encodeOn<decltype(target)::value>(values, parameters, stream, queue); });
  }
}

void decode(const StreamWord* stream, Index firstBit, const Parameters& parameters,
  const View& values, gpu::Stream queue)
{
  if (hasBlocks(values, parameters))
  {
    dispatch(values.space, [&](auto target)
      { decodeOn<decltype(target)::value>(stream, firstBit, parameters, values, queue); });
  }
}

} // namespace vkern::zfp
