#pragma once

#include "core/View.h"
#include "zfp/Compress.h"

#include <string>

namespace vkern::testing
{

/// Describes one of ZFP's own modes, as a user would ask for it.
struct Setting
{
  zfp::Mode mode;
  double parameter;
  int dims;

  /// Returns the parameters that this project's codec uses for the setting.
  zfp::Parameters parametersFor(ScalarType type) const;
};

/// Loads a build of libzfp at run time. The tests use it as their reference, and the benchmark
/// compares speeds with it.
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

  /// These two return the number of stream bytes written or read, or zero if libzfp refuses the
  /// work. `stream` must have room for `words` words.
  Index encode(const View& values, const Setting& setting, zfp::StreamWord* stream, Index words,
    Execution execution = Execution::Serial) const;
  Index decode(const zfp::StreamWord* stream, Index words, const Setting& setting,
    const View& values, Execution execution = Execution::Serial) const;

  /// Encodes serially, and returns the whole stream. It is padded to a 64-bit word, whatever word
  /// size libzfp was built with.
  std::vector<zfp::StreamWord> encode(const View& values, const Setting& setting) const;
  void decode(
    const std::vector<zfp::StreamWord>& stream, const Setting& setting, const View& values) const;

  /// Returns a number of words that is enough for any stream of `values` under `setting`.
  static Index mostWords(const View& values, const Setting& setting);

private:
  class Call;
  void* library_;
};

} // namespace vkern::testing
