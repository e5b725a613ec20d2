// A whole array as ZFP streams in host memory, made and read with all cores or the GPU.
#pragma once

#include "measure/Comparison.h"
#include "runtime/Source.h"
#include "zfp/BitStream.h"
#include "zfp/Codec.h"

#include <deque>

namespace vkern::zfp
{

class CompressedArray;

struct Compression
{
  /// Null if the source holds a NaN or an infinity, which ZFP cannot code.
  std::shared_ptr<const CompressedArray> array;

  /// Measured on every value. Empty for integers.
  Comparison comparison;

  Backend backend = Backend::Cpu;
};

/// Codes `source` at `rate` bits a value. Beside the result it needs only the pipeline's tiles.
Compression compress(
  const Source& source, double rate, Backend backend, const Progress& progress = {});

/// One stream per component, each libzfp's for the shape without its axes of length one.
class CompressedArray : public Source
{
public:
  CompressedArray(const Shape& shape, double rate);

  const Parameters& parameters() const { return parameters_; }
  const BitStream& stream(int component) const { return streams_[component]; }

  Index storedBytes() const override;
  double bytesPerCoreSecond() const override;
  Components read(const Box& tile, Stage& stage) const override;
  void readInto(const Box& tile, Stage& stage, const Components& destination) const override;

  /// Codes `values` as `tile`. If `decoded` is given, it gets what the tile will read as.
  void write(const Box& tile, const Components& values, Stage& stage, const Components* decoded);

private:
  void decodeTile(const Box& tile, Stage& stage, const Components& destination) const;
  View withoutUnitAxes(const View& view) const;
  Index firstBitOf(const Box& tile) const;

  Parameters parameters_;
  std::deque<BitStream> streams_;
};

} // namespace vkern::zfp
