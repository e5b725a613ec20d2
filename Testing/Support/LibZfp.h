#pragma once

#include "core/View.h"
#include "zfp/Compress.h"

#include <string>

namespace vkern::testing
{

/// One of ZFP's own modes, as a user would ask for it.
struct Setting
{
  zfp::Mode mode;
  double parameter;
  int dims;

  /// What this project makes of it.
  zfp::Parameters parametersFor(ScalarType type) const;
};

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

  /// `stream` has room for `words`. These give the bytes coded: zero where libzfp refuses the work.
  Index encode(const View& values, const Setting& setting, zfp::StreamWord* stream, Index words,
    Execution execution = Execution::Serial) const;
  Index decode(const zfp::StreamWord* stream, Index words, const Setting& setting,
    const View& values, Execution execution = Execution::Serial) const;

  /// The whole serial stream, up to a 64-bit word whatever word size libzfp was built with.
  std::vector<zfp::StreamWord> encode(const View& values, const Setting& setting) const;
  void decode(
    const std::vector<zfp::StreamWord>& stream, const Setting& setting, const View& values) const;

  /// Room for any stream of `values`.
  static Index mostWords(const View& values, const Setting& setting);

private:
  class Call;
  void* library_;
};

} // namespace vkern::testing
