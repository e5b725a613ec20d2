#pragma once

#include "runtime/View.h"
#include "zfp/Format.h"

#include <string>

namespace vkern::testing
{

/// A build of libzfp, loaded at run time: the tests' reference and the benchmark's peer.
class LibZfp
{
public:
  enum class Execution : std::uint8_t
  {
    Serial = 0,
    Cuda = 2
  };

  explicit LibZfp(const std::string& path = "libzfp.so.1");

  bool supports(Execution execution) const;

  /// `values` is a `dims`-dimensional array, and `stream` has room for `words`.
  void encode(const View& values, int dims, double rate, zfp::StreamWord* stream, Index words,
    Execution execution = Execution::Serial) const;
  void decode(const zfp::StreamWord* stream, Index words, int dims, double rate, const View& values,
    Execution execution = Execution::Serial) const;

  /// The whole serial stream, up to a 64-bit word whatever word size libzfp was built with.
  std::vector<zfp::StreamWord> encode(const View& values, int dims, double rate) const;

private:
  class Call;
  void* library_;
};

} // namespace vkern::testing
