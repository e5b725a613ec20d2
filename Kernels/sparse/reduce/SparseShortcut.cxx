#include "sparse/reduce/SparseShortcut.h"

#include "sparse/SparseArray.h"

namespace vkern::reduce
{
namespace
{

using namespace sparse;

// A voxel costs about this many times what it does in the dense kernels.
constexpr Index kSparseCost = 4;

} // namespace

std::shared_ptr<const Shortcut> shortcutFor(const Volume& volume)
{
  const auto hasBlanks = [](const Piece& piece) { return piece.blanks.flags; };
  if (!areSparseAlike(volume.pieces) || anyOf(volume.pieces, hasBlanks))
  {
    return nullptr;
  }
  const double active = sumOf(volume.pieces, [](const Piece& piece)
    { return static_cast<double>(asSparse(piece.values)->topology().voxels); });
  const Index covered =
    sumOf(volume.pieces, [](const Piece& piece) { return product(piece.box.size); });
  const bool isWorthIt = kSparseCost * active <= static_cast<double>(product(volume.size));
  return covered == product(volume.size) && isWorthIt ? std::make_shared<SparseShortcut>(volume)
                                                      : nullptr;
}

SparseShortcut::SparseShortcut(const Volume& volume)
  : volume_(volume)
  , map_(joinedMapOf(volume.pieces))
{
}

Sources SparseShortcut::distinctParts() const
{
  const Format& format = map_.channels.front().format;
  const Index inactive = product(map_.topology.layout.domain.size) - map_.topology.voxels;
  const Topology none(
    { { {}, { std::min<Index>(inactive, 1), 1, 1 } }, map_.topology.layout.side() });
  return { SparseArray(map_.topology, map_.channels.front()).values(),
    std::make_shared<SparseArray>(none, Channel::allocate(format, Space::Host, 0)) };
}

} // namespace vkern::reduce
