#include "IO/Zfp/StreamSteps.h"

#include "Arrays/MemoryLimit.h"
#include "IO/Zfp/ComponentAxis.h"

namespace vkern
{

void decodeOnAllCores(zfp::Stream4D& stream, const zfp::Window4D& window, const Progress& progress)
{
  const std::vector<Index> rows = stream.findRows(window);
  constexpr Index kRowsPerTile = 16;
  forEachRange(Backend::Cpu, static_cast<Index>(rows.size()), kRowsPerTile, progress,
    [&](Index first, Index end, Stage& /*stage*/)
    {
      for (Index row = first; row < end; ++row)
      {
        stream.decodeRow(rows[row], window);
      }
    });
}

Shape StreamSteps::shapeOf(const zfp::StreamFormat& format)
{
  const auto [x, y, z] = format.size;
  return format.dims == 4 && looksLikeComponents(x, { y, z, format.fourthLength })
    ? Shape{ format.type, { y, z, format.fourthLength }, static_cast<int>(x) }
    : Shape{ format.type, format.size };
}

std::vector<double> StreamSteps::timesOf(const zfp::StreamFormat& format)
{
  const bool hasSteps = format.fourthLength > 1 && shapeOf(format).components == 1;
  return generated(
    hasSteps ? format.fourthLength : 0, [](Index step) { return static_cast<double>(step); });
}

StreamSteps::StreamSteps(PaddedBytes file, const zfp::StreamHeader& header)
  : file_(std::move(file))
  , shape_(shapeOf(header.format))
  , stream_(file_, header.bits, header.format)
{
}

Buffer StreamSteps::decode(Index step, const Box& box, const Progress& progress)
{
  const Shape shape = shape_.withSize(box.size);
  requireMemoryFor("a step", shape, "Read a part of it, with Extract Subset");
  Buffer values = allocate(shape.bytes());
  const auto [x, y, z] = box.origin;
  const auto [nx, ny, nz] = box.size;
  const Index width = shape.components;
  const zfp::Window4D window = width > 1
    ? zfp::Window4D{ { 0, x, y, z }, { width, nx, ny, nz },
        { 1, width, width * nx, width * nx * ny }, values.get() }
    : zfp::Window4D{ { x, y, z, step }, { nx, ny, nz, 1 }, { 1, nx, nx * ny, 0 }, values.get() };
  decodeOnAllCores(stream_, window, progress);
  return values;
}

} // namespace vkern
