#include "reduce/SparseDispatch.h"

#include "sparse/MapOperations.h"
#include "sparse/SparseArray.h"

namespace vkern::reduce
{
namespace
{

using namespace sparse;

// A voxel costs about this many times what it does in the dense kernels.
constexpr Index kSparseCost = 4;

} // namespace

std::optional<BlockMap> sparseMapOf(const Volume& volume)
{
  std::vector<const SparseArray*> arrays;
  double active = 0;
  Index covered = 0;
  for (const Piece& piece : volume.pieces)
  {
    const auto* array = arrays.emplace_back(dynamic_cast<const SparseArray*>(piece.values.get()));
    if (!array || piece.blanks.flags || array->grain() != arrays.front()->grain() ||
      array->format().background != arrays.front()->format().background)
    {
      return std::nullopt;
    }
    active += static_cast<double>(array->topology().voxels);
    covered += product(piece.box.size);
  }
  if (covered != product(volume.size) ||
    kSparseCost * active > static_cast<double>(product(volume.size)))
  {
    return std::nullopt;
  }
  // Where the first piece has the volume's first voxel. The others mostly agree, and need no shift.
  const Index3 origin =
    minus(arrays.front()->topology().layout.domain.origin, volume.pieces.front().origin);
  std::vector<BlockMap> parts;
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    const Piece& piece = volume.pieces[index];
    const Topology& topology = arrays[index]->topology();
    const Index3& own = topology.layout.domain.origin;
    BlockMap map{ topology, { arrays[index]->channel(Backend::Cpu) } };
    map.channels.front().format.name.clear();
    parts.push_back(shift(relay(map, within(topology, piece.box.movedBy(own))),
      minus(plus(origin, piece.origin), own)));
  }
  return unite(std::move(parts));
}

Sources distinctPartsOf(const BlockMap& map)
{
  const Format& format = map.channels.front().format;
  const Index inactive = product(map.topology.layout.domain.size) - map.topology.voxels;
  const Topology none(
    { { {}, { std::min<Index>(inactive, 1), 1, 1 } }, map.topology.layout.side() });
  return { SparseArray(map.topology, map.channels.front()).values(),
    std::make_shared<SparseArray>(none, Channel::allocate(format, Space::Host, 0)) };
}

} // namespace vkern::reduce
