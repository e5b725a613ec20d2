// What CodecCpu.cxx and CodecGpu.cu give to Codec.cxx.
#pragma once

#include "runtime/Target.h"
#include "zfp/Codec.h"

namespace vkern::zfp
{

template <Target>
void encodeOn(
  const View& values, const Parameters& parameters, StreamWord* stream, gpu::Stream queue);

template <Target>
void decodeOn(const StreamWord* stream, Index firstBit, const Parameters& parameters,
  const View& values, gpu::Stream queue);

/// Calls `function` with a zero of `type`, and with `dims` as an integral constant.
template <class Function>
void visitBlockKind(ScalarType type, int dims, Function&& function)
{
  visit(type,
    [&](auto zero)
    {
      switch (dims)
      {
        case 1:
          return function(zero, std::integral_constant<int, 1>{});
        case 2:
          return function(zero, std::integral_constant<int, 2>{});
        default:
          return function(zero, std::integral_constant<int, 3>{});
      }
    });
}

} // namespace vkern::zfp
