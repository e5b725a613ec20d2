// Makes block maps from points and from other maps. Each function runs in the space where its input
// lies, has finished when it returns, and gives the same bits in either space.
#pragma once

#include "source/Source.h"
#include "sparse/BlockMap.h"

namespace vkern::sparse
{

/// Says how values that meet in a voxel combine. Missing ones are skipped, floating sums are taken
/// in double, and an integer that does not fit its result's type throws InputError.
enum class Operation : std::uint8_t
{
  Sum,
  Mean,
  Min,
  Max,
  Last
};

/// Floats keep their type. Integer sums widen to 64 bits, and integer means are doubles.
ScalarType resultTypeOf(ScalarType type, Operation operation);

/// Returns the format with the same background, if it has one, in a type that holds it.
Format converted(const Format& format, ScalarType type);

/// Returns `first` in the type of the result, and with the fill values of both. Throws InputError
/// if they differ in their number of components.
Format mergedFormatOf(const Format& first, const Format& second, Operation operation);

enum class Overlay : std::uint8_t
{
  Union,
  Intersection,
  Difference
};

inline constexpr Index kMaxPoints = (Index{ 1 } << 31) - 1;

/// Throws InputError for more than kMaxPoints points.
void requireBinnable(Index points);

/// Returns the workload of an operation on maps, from one of the speeds below. On the GPU it takes
/// about 20 steps, since its kernels wait for each other's counts and its memory is given back.
inline Workload mapWorkload(Index bytes, double bytesPerCoreSecond)
{
  return { bytes, bytesPerCoreSecond, Space::Host, 20 };
}

inline constexpr double kBinnedBytesPerCoreSecond = 0.2e9;  // of positions and values
inline constexpr double kMergedBytesPerCoreSecond = 0.15e9; // of both maps
inline constexpr double kDilatedBytesPerCoreSecond = 0.1e9; // of the topology

/// A point lies in the voxel floor(position / voxelSize). One that is blanked, or whose position is
/// not finite, is left out.
struct Points
{
  Components positions; // x, y and z, each a row
  std::array<double, 3> voxelSize{ 1, 1, 1 };
  Blanks blanks = {};

  /// Tells whether a point outside the domain is left out too. Otherwise it is an error.
  bool areClipped = false;

  Index count() const { return positions.front().size[0]; }
  Space space() const { return positions.front().space; }
};

/// Holds a value for each point, and the array that they are to become.
struct Attribute
{
  Components values;
  Format format;
};

/// Returns the smallest box of voxels around points on the host. Indices stop at ±2^61.
Box domainOf(const Points& points);

/// Returns a map of the voxels that hold points. Its last channel counts them, if `countName` is
/// given. Throws InputError for more than kMaxPoints.
BlockMap bin(const Points& points, const std::vector<Attribute>& attributes, Operation operation,
  const BlockLayout& layout, const std::string& countName = "");

/// Merges maps of one block size, on the bounding box of both domains. Channels pair up by name,
/// and keep the background that they have in `first`. Only where a voxel is active in both do
/// values combine. VolumeMerge also counts the backgrounds.
BlockMap merge(const BlockMap& first, const BlockMap& second, Overlay overlay, Operation operation);
Topology merge(const Topology& first, const Topology& second, Overlay overlay);

/// Returns the union of one or more maps, in the time of a few merges. The last value of a voxel
/// stays.
BlockMap unite(std::vector<BlockMap> maps);

/// Returns the map with the points added. Points that share a voxel combine with each other, and
/// then with the value that it has.
BlockMap insert(const BlockMap& map, const Points& points, const std::vector<Attribute>& attributes,
  Operation operation);

/// Returns the map without the voxels that hold any of the points.
BlockMap remove(const BlockMap& map, const Points& points);

/// Returns the same values on another topology of that block size. New voxels get the background.
BlockMap relay(const BlockMap& map, const Topology& topology);

/// Returns the topology on another domain, without the voxels outside that domain.
Topology within(const Topology& topology, const Box& domain);

/// Returns a topology on the host in which every voxel of the domain is active.
Topology allVoxelsOf(const BlockLayout& layout);

/// Counts the active voxels in disjoint boxes.
Index voxelsWithin(const Topology& topology, const std::vector<Box>& boxes);

/// Returns the topology without its blanked voxels. `blanks` has a flag for each voxel of the
/// domain.
Topology unblanked(const Topology& topology, const Blanks& blanks);

/// Returns a topology in which each active voxel has activated the voxels up to `below` and `above`
/// away on each axis, within the domain.
Topology dilate(const Topology& topology, const Index3& below, const Index3& above);

/// Returns the map with `offset` added to each voxel's position.
BlockMap shift(const BlockMap& map, const Index3& offset);

/// Returns the position of each active voxel, by its place.
Storage<Index3> voxelsOf(const Topology& topology);

} // namespace vkern::sparse
