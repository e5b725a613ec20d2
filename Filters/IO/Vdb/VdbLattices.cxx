#include "IO/Vdb/VdbLattices.h"

#include "Sparse/SparseProperties.h"
#include "core/Collections.h"
#include "core/Overlaps.h"
#include "exec/FreeMemory.h"

namespace vkern::vdb
{
namespace
{

Box voxelsOf(const GridHeader& grid)
{
  return grid.imageExtent.boundingUnion(grid.bounds.value_or(Box()));
}

} // namespace

std::optional<Index3> Lattice::offsetOf(const GridHeader& grid) const
{
  return voxelsOf(grid).isEmpty() ? Index3{} : offsetIn(toWorld, grid.toWorld);
}

std::vector<Lattice> latticesOf(const std::vector<GridHeader>& grids, std::size_t most)
{
  std::vector<Lattice> lattices;
  for (const GridHeader& grid : grids)
  {
    const Box voxels = voxelsOf(grid);
    const auto takes = [&](Lattice& lattice)
    {
      const std::optional<Index3> offset = lattice.offsetOf(grid);
      lattice.extent = lattice.extent.boundingUnion(offset ? voxels.movedBy(*offset) : Box());
      return offset.has_value();
    };
    if (!voxels.isEmpty() && lattices.size() < most &&
      std::none_of(lattices.begin(), lattices.end(), takes))
    {
      lattices.push_back({ grid.toWorld, voxels });
    }
  }
  return lattices;
}

void requireSpannable(const Lattice& lattice)
{
  requireDomain(lattice.extent, "Clip the grid in the program that made it, or choose another.");
}

bool isExpandable(const GridHeader& grid, const Lattice& lattice)
{
  static const auto memory = static_cast<double>(totalMemory());
  return realProduct(lattice.extent.size) * static_cast<double>(grid.valueBytes()) <= memory;
}

} // namespace vkern::vdb
