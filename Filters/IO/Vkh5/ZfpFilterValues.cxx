#include "IO/Vkh5/ZfpFilterValues.h"

#include "hdf5/ChunkDecoding.h"

#include <cstring>

namespace vkern::h5
{
namespace
{

constexpr unsigned kVersions =
  0x1000U << 16 | 5U << 12 | 0x110U; // zfp 1.0.0, its codec, H5Z-ZFP 1.1.0

} // namespace

std::vector<unsigned> filterValuesOf(const zfp::StreamFormat& format)
{
  const zfp::StreamHeader header = zfp::StreamHeader::of(format);
  std::vector<unsigned> values(1 + ceilDiv(header.bits, 32), kVersions);
  std::memcpy(&values[1], header.words, (values.size() - 1) * sizeof(unsigned));
  return values;
}

zfp::StreamFormat chunkFormatOf(const Dataset& dataset, const Index3& chunk)
{
  const Layout& layout = dataset.layout();
  if (layout.filters != std::vector{ hdf5::kZfpFilter } || layout.filterValues.size() < 2)
  {
    dataset.refuse("has no zfp header, or other filters");
  }
  const auto bytes = static_cast<Index>((layout.filterValues.size() - 1) * sizeof(unsigned));
  const zfp::StreamFormat format = zfp::StreamHeader::read(&layout.filterValues[1], bytes).format;
  if (format.type != layout.type ||
    format.size != zfp::StreamFormat::of(format.type, chunk, { format.dims }).size)
  {
    dataset.refuse("has a zfp header for another type or size of chunk");
  }
  return format;
}

} // namespace vkern::h5
