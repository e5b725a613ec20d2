// Decodes the chunks of this project's own filter.
#include "exec/Machine.h"
#include "hdf5/ChunkDecoding.h"
#include "pyramid/Codec.h"
#include "pyramid/format/StoredChunk.h"
#include "zfp/stream/PatchedChunk.h"

namespace vkern::hdf5
{
namespace
{

constexpr std::size_t kValueCount = 5;

// HDF5 asks for one chunk at a time. Starting a thread takes as long as decoding 5,000 values.
constexpr Index kValuesPerThread = 1 << 16;

void requireFit(bool fits)
{
  if (!fits)
  {
    throw InputError("a compressed chunk has another size or type than its dataset");
  }
}

void decodePyramid(const Shape& shape, const PaddedBytes& stored, const RoomFor& roomFor)
{
  auto [header, coded] = pyramid::StoredChunk::parse(stored.data(), stored.count());
  const Box inside{ {}, { header.size[0], header.size[1], header.size[2] } };
  requireFit(header.coding.type == shape.type && header.geometry.dims == dimsOf(shape.size) &&
    Box{ {}, shape.size }.contains(inside) &&
    *std::max_element(shape.size.begin(), shape.size.end()) <= header.geometry.side());
  void* values = roomFor(shape.bytes());
  if (inside.size != shape.size)
  {
    std::memset(values, 0, shape.bytes());
  }
  pyramid::ChunkExtent extent{ 0, static_cast<std::uint32_t>(coded.size()) };
  coded.resize(roundUp(extent.bytes, pyramid::kChunkAlignment));
  const Buffer workspace = borrow(
    MemoryKind::Host, pyramid::Capacity(header.coding, header.geometry, inside.size).decoderBytes);
  std::uint32_t isDamaged = 0;
  pyramid::decode(header.coding, header.geometry,
    { inside.size, interleaved(values, shape).front().crop(inside), {}, 0,
      static_cast<int>(
        std::clamp<Index>(product(inside.size) / kValuesPerThread, 1, threadCount())) },
    { coded.data(), &extent, &isDamaged }, workspace.get(), {});
  if (isDamaged != 0)
  {
    throw InputError("a compressed chunk cannot be decoded");
  }
}

void decodePatchedZfp(const Shape& shape, const PaddedBytes& stored, const RoomFor& roomFor)
{
  const auto chunk = zfp::PatchedChunk::parse(stored);
  requireFit(chunk.type == shape.type && chunk.format.size == shape.size);
  chunk.decodeInto(roomFor(shape.bytes()));
}

} // namespace

FilterValues ownFilterValues(Codec codec, ScalarType type, const Index3& side)
{
  return { static_cast<unsigned>(codec), static_cast<unsigned>(type),
    static_cast<unsigned>(side[0]), static_cast<unsigned>(side[1]),
    static_cast<unsigned>(side[2]) };
}

void decodeOwnChunk(const FilterValues& values, const PaddedBytes& stored, const RoomFor& roomFor)
{
  const bool isPyramid = !values.empty() && values[0] == static_cast<unsigned>(Codec::Pyramid);
  if (values.size() != kValueCount || values[1] > static_cast<unsigned>(ScalarType::UInt64) ||
    (!isPyramid && values[0] != static_cast<unsigned>(Codec::PatchedZfp)))
  {
    throw InputError("its chunks have a codec that needs a later VolumeKernels");
  }
  const Index3 side{ values[2], values[3], values[4] };
  const Shape shape{ static_cast<ScalarType>(values[1]), withoutUnitAxes(side, side, 1) };
  isPyramid ? decodePyramid(shape, stored, roomFor) : decodePatchedZfp(shape, stored, roomFor);
}

} // namespace vkern::hdf5
