// Reads the grids of OpenVDB and NanoVDB files. Those libraries trust the lengths and offsets in a
// file, so that a damaged one makes them overrun their buffers. These readers check each one.
#pragma once

#include "IO/Vdb/FileCursor.h"
#include "IO/Vdb/VdbNodes.h"
#include "IO/Vdb/VdbTransform.h"
#include "core/ScalarType.h"

#include <functional>

namespace vkern::vdb
{

/// Holds what a file tells of a grid ahead of its tree.
struct GridHeader
{
  /// No other grid of the file has this name.
  std::string name;

  /// Says why a sound grid cannot become an array, as in "has a frustum transform". If it is not
  /// empty, the members below have no meaning.
  std::string obstacle;

  ScalarType type = ScalarType::Float32;
  int components = 1;
  bool isLevelSet = false;
  bool isStaggered = false;
  Transform toWorld{};

  /// Is the box around the active voxels, if the file records it.
  std::optional<Box> bounds;

  /// Is the extent of the image that this plugin saved, and empty in any other grid.
  Box imageExtent;

  Index valueBytes() const { return sizeOf(type) * components; }
};

/// Has room for the value of one voxel, which is at most four doubles.
using Value = std::array<std::byte, 32>;

/// A tile is a cube of voxels with one value.
struct Tile
{
  Box box;
  bool isActive;
  Value value;
};

struct Leaf
{
  Index3 corner;
  LeafMask active;
  Index position = 0; // of its values

  /// Is false if all inactive voxels are known to hold the background.
  bool mayHideValues = true;
};

struct Tree
{
  Value background{};
  Index valueBytes = 0;
  std::vector<Tile> tiles{};
  std::vector<Leaf> leaves{}; // in the order of the file
  FileCursor bytes;

  /// Writes all values of a leaf. Any thread may call it, with a cursor from `bytes.at()`.
  std::function<void(FileCursor& cursor, const Leaf& leaf, std::byte* values)> decode{};

  bool isBackground(const std::byte* value) const
  {
    return std::memcmp(value, background.data(), valueBytes) == 0;
  }

  /// Leaves out an inactive tile that holds the background.
  void addTile(const Box& box, bool isActive, const std::byte* value);

  /// Returns the box around the active voxels.
  Box activeBounds() const;
};

/// All methods throw InputError for a file that is damaged.
class Input
{
public:
  /// Tells the format by the file's first bytes.
  static std::unique_ptr<Input> open(const std::string& name);
  virtual ~Input() = default;

  const std::vector<GridHeader>& grids() const { return grids_; }

  /// Reads the nodes of a grid that has no obstacle. Only `withValues` can the leaves be decoded.
  virtual Tree readTree(std::size_t grid, bool withValues) const = 0;

protected:
  std::vector<GridHeader> grids_;
};

/// These return null if the file does not begin as their format does.
std::unique_ptr<Input> openOpenVdb(const std::shared_ptr<const InputFile>& file);
std::unique_ptr<Input> openNanoVdb(const std::shared_ptr<const InputFile>& file);

using Coord = std::array<std::int32_t, 3>;

/// Returns the box that includes both corners, which is empty if they are out of order.
Box boxBetween(const Coord& lowest, const Coord& highest);

/// Throws InputError, with both sizes, if the file ends before a grid does.
void requireWhole(const InputFile& file, Index gridEnd);

} // namespace vkern::vdb
