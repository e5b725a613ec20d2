// Reads a zfp stream of four dimensions as volumes.
#pragma once

#include "exec/TileLoop.h"
#include "zfp/stream/Stream4D.h"

namespace vkern
{

void decodeOnAllCores(zfp::Stream4D& stream, const zfp::Window4D& window, const Progress& progress);

/// The slowest axis of the stream counts time steps, unless the fastest one holds components.
class StreamSteps
{
public:
  /// These return the shape of one step, and the times 0, 1, 2 and so on if there are several.
  static Shape shapeOf(const zfp::StreamFormat& format);
  static std::vector<double> timesOf(const zfp::StreamFormat& format);

  StreamSteps(PaddedBytes file, const zfp::StreamHeader& header);
  StreamSteps(const StreamSteps&) = delete;
  StreamSteps& operator=(const StreamSteps&) = delete;

  /// Returns the interleaved values of a box of one step, which all CPU cores decode.
  Buffer decode(Index step, const Box& box, const Progress& progress);

private:
  PaddedBytes file_;
  Shape shape_;
  zfp::Stream4D stream_;
};

} // namespace vkern
