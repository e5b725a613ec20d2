// What the tests of block maps share. Their reference is a std::map of voxels.
#pragma once

#include "Kernels/BackendTest.h"
#include "sparse/MapOperations.h"

#include <map>
#include <set>

namespace vkern::testing
{

inline constexpr int kBlockSides[] = { 4, 8, 16 };

/// The active voxels in the order of their places, once it is checked that the topology is sound.
inline std::vector<Index3> checkedVoxelsOf(const sparse::Topology& anywhere)
{
  const sparse::Topology topology = anywhere.in(Space::Host);
  const sparse::TopologyView view = topology.view();
  std::vector<Index3> voxels;
  bool isSound = true;
  for (Index block = 0; block < view.blocks; ++block)
  {
    isSound &= view.starts[block] == static_cast<Index>(voxels.size()) &&
      view.starts[block] < view.starts[block + 1] &&
      (block == 0 || view.keys[block - 1] < view.keys[block]);
    view.forEachVoxel(block,
      [&](const Index3& voxel, Index /*place*/)
      {
        isSound &= holds(view.layout.domain, voxel);
        voxels.push_back(voxel);
      });
  }
  EXPECT_TRUE(isSound);
  EXPECT_EQ(view.starts[view.blocks], voxels.size());
  EXPECT_EQ(topology.voxels, voxels.size());
  return voxels;
}

inline std::set<Index3> activeSetOf(const sparse::Topology& topology)
{
  const std::vector<Index3> voxels = checkedVoxelsOf(topology);
  return { voxels.begin(), voxels.end() };
}

template <class T>
std::map<Index3, T> valuesOf(const sparse::BlockMap& map, int channel = 0, int component = 0)
{
  const sparse::BlockMap onHost = map.in(Space::Host);
  EXPECT_EQ(onHost.channels[channel].format.type, scalarTypeOf<T>());
  const sparse::Lookup<T> lookup = onHost.lookup<T>(channel, component);
  std::map<Index3, T> values;
  for (const Index3& voxel : checkedVoxelsOf(onHost.topology))
  {
    values[voxel] = lookup(voxel);
  }
  return values;
}

} // namespace vkern::testing
