#include "downsample/Part.h"

#include "core/Overlaps.h"
#include "downsample/SparseFold.h"
#include "sparse/SparseArray.h"

#include <numeric>

namespace vkern::downsample
{
namespace
{

// Such tiles in flight give the GPU the hundreds of chunks that it needs. What crosses the bus
// takes pinned memory.
constexpr Index kLargestTileOnDevice = 16 << 20;
constexpr Index kLargestTransfer = 4 << 20;

// Each thread decodes this much at most, to have whole cubes.
constexpr double kLargestCubeBytes = 2 << 20;
constexpr Index kSideWithinCubes = 32;

constexpr Index kCubesPerSparseTile = 1 << 14;

// An active voxel costs about this many times what it does in the dense kernels.
constexpr Index kSparseCost = 4;

std::vector<Box> tilesOf(const Box& box, Index side, Index values)
{
  const Tiling tiles(box.size, side, values);
  return generated(tiles.count(), [&](Index tile) { return tiles[tile].movedBy(box.origin); });
}

} // namespace

std::vector<Part> Part::allOf(const reduce::Volume& volume, const Request& request)
{
  std::vector<Part> parts;
  for (const Piece& piece : volume.pieces)
  {
    std::vector<Piece> stored = piecesOf(piece.values);
    if (!fill(mapped(stored, &Piece::placed), Piece{ piece.values }.box))
    {
      stored = { Piece{ piece.values } };
    }
    for (const Piece& inner : stored)
    {
      const Piece own = inner.intersection(piece.box).relativeTo(minus({}, piece.origin));
      if (piece.values->rank() == kHere && !own.box.isEmpty())
      {
        parts.push_back(Part(own, { piece.flags(), piece.box, piece.origin }, request));
      }
    }
  }
  return parts;
}

Part::Part(const Piece& values, const Piece& flags, const Request& request)
  : values_(values)
  , flags_(flags)
  , request_(request)
{
  const Source& source = *values.values;
  const double bytes =
    realProduct(source.shape().size) * static_cast<double>(source.shape().tupleBytes());
  storedShare_ = static_cast<double>(source.storedBytes()) / bytes;
  if (const auto array = sparse::asSparse(values.values); array && !flags.values &&
    array->topology().voxels <= product(source.shape().size) / kSparseCost)
  {
    map_ = { array->topology(), { array->channel(Backend::Cpu) } };
  }
  const auto hasSamples = [&](int level)
  {
    const auto onAxis = [&](int axis)
    {
      return source.shape().size[axis] == 1 ||
        ((request.cubes[axis].factor | values.origin[axis]) & ((Index{ 1 } << level) - 1)) == 0;
    };
    return onAxis(0) && onAxis(1) && onAxis(2);
  };
  const EncodedSource* encoded = request.operation ? nullptr : asEncoded(&source);
  while (encoded && level_ < encoded->coarsestLevel() && hasSamples(level_ + 1))
  {
    ++level_;
  }
}

Workload Part::workloadIn(const Box& wanted) const
{
  const Box box = wanted.intersection(this->box());
  const Source& source = *values_.values;
  // The CPU reads only the samples of a plain array.
  const Index3 size = request_.operation || grain() > 1 ? box.size : request_.cubesOf(box).size;
  return source.workload(
    map_ ? 0 : source.shape().withSize(size).bytes() >> (dimsOf(box.size) * level_));
}

Index Part::tileValuesFor(Backend backend) const
{
  const Source& source = *values_.values;
  if (backend != Backend::Gpu)
  {
    // A coarse level of one chunk is too little work for a tile.
    return (tileBytesFor(backend) << (3 * std::min(level_, 2))) / source.shape().tupleBytes();
  }
  const double cubeSize =
    realProduct(perAxis([&](int axis) { return request_.cubes[axis].factor; }));
  const double statesShare =
    kStateBytes / (cubeSize * static_cast<double>(sizeOf(source.shape().type)));
  const double crossing = std::max(source.space() == Space::Host ? storedShare_ : 0, statesShare);
  const auto largest = static_cast<double>(std::min(kLargestTileOnDevice, deviceWorkspace() / 16));
  return static_cast<Index>(std::min(largest, kLargestTransfer / crossing)) /
    source.shape().tupleBytes();
}

Index Part::deviceBytes() const
{
  return 2 * tileValuesFor(Backend::Gpu) * values_.values->shape().tupleBytes();
}

std::vector<Box> Part::tilesIn(const Box& wanted, Backend backend) const
{
  const Box own = wanted.intersection(box());
  std::vector<Box> tiles;
  if (map_)
  {
    tiles = mapped(tilesOf(request_.cubesOf(own), 1, kCubesPerSparseTile),
      [&](const Box& cubes) { return placesIn(request_.cubes, cubes); });
  }
  else
  {
    const Shape& shape = values_.values->shape();
    Index side = grain();
    for (const CubeRow& row : request_.cubes)
    {
      side = request_.operation ? std::lcm(side, row.factor) : side;
    }
    if (std::pow(side, dimsOf(shape.size)) * static_cast<double>(shape.tupleBytes()) >
      kLargestCubeBytes)
    {
      side = roundUp(kSideWithinCubes, grain());
    }
    // The tiles start where a chunk does, and if possible where a cube does too.
    const auto rangeOn = [&](int axis)
    {
      const CubeRow& row = request_.cubes[axis];
      const Index chunk = own.origin[axis] - (own.origin[axis] - values_.origin[axis]) % grain();
      Index start = chunk;
      while (start > chunk - side && (start + row.shift) % row.factor != 0)
      {
        start -= grain();
      }
      return std::pair(start > chunk - side ? start : chunk, own.end(axis));
    };
    tiles = tilesOf(boxSpanning(rangeOn), side, tileValuesFor(backend));
  }
  tiles = mapped(tiles, [&](const Box& tile) { return tile.intersection(own); });
  eraseIf(tiles, [&](const Box& tile) { return request_.cubesOf(tile).isEmpty(); });
  return tiles;
}

Components Part::samplesIn(const Piece& piece, int level, const Box& cubes, Stage& stage) const
{
  const auto placeOf = [&](int axis, Index cube)
  { return (cube * request_.cubes[axis].factor - piece.origin[axis]) >> level; };
  const Box box = boxSpanning(
    [&](int axis)
    {
      return std::pair(placeOf(axis, cubes.origin[axis]), placeOf(axis, cubes.end(axis) - 1) + 1);
    });
  Components values = level > 0 ? stage.scratch(piece.values->shape().withSize(box.size))
                                : piece.values->read(box, stage);
  if (level > 0)
  {
    asEncoded(piece.values.get())->readLevelInto(level, box, stage, values);
  }
  for (View& view : values)
  {
    view.size = cubes.size;
    view.stride =
      perAxis([&](int axis) { return view.stride[axis] * (request_.cubes[axis].factor >> level); });
  }
  return values;
}

void Part::fold(const Box& tile, std::vector<Fold> folds, Stage& stage) const
{
  if (map_)
  {
    const Index3 offset = minus(map_->topology.layout.domain.origin, values_.origin);
    foldSparse(*map_, offset, tile, request_, folds);
    return;
  }
  const Box coarse = folds.front().coarse;
  const auto read = [&](const Piece& piece, int level)
  {
    return request_.operation ? piece.values->read(tile.relativeTo(piece.origin), stage)
                              : samplesIn(piece, level, coarse, stage);
  };
  const Components values = read(values_, level_);
  const View flags = flags_.values ? read(flags_, 0).front() : View{};
  for (std::size_t component = 0; component < folds.size(); ++component)
  {
    Fold& own = folds[component];
    own.operand.values = values[component];
    own.operand.flags = flags;
    own.origin = request_.operation ? tile.origin : coarse.origin;
    // Each sample is a cube of its own.
    own.cubes = request_.operation
      ? request_.cubes
      : perAxis([&](int axis) { return CubeRow{ coarse.end(axis), coarse.end(axis) }; });
    if (stage.space() == Space::Host)
    {
      foldOnCpu(own);
    }
    else if constexpr (gpu::kBuilt)
    {
      foldOnGpu(own, stage.stream());
    }
  }
}

} // namespace vkern::downsample
