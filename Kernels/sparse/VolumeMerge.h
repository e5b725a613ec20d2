// Merges two sparse grids so that the result agrees with their dense volumes.
#pragma once

#include "sparse/MapOperations.h"

#include <map>
#include <set>

namespace vkern::sparse
{

/// Describes a box in which a grid has values, and the arrays and backgrounds that it has there.
struct Cover
{
  Box box;
  std::vector<Format> formats;

  auto fields() { return std::tie(box, formats); }
};

/// Returns the cover of a map's domain.
Cover coverOf(const BlockMap& map);

/// Holds one of the two grids, on the host. It has no values outside its covers or at blanked
/// voxels.
struct MergeInput
{
  BlockMap map = BlockMap();
  std::vector<Cover> covers{};
  Topology blanked = Topology();
};

struct MergeResult
{
  BlockMap map = BlockMap();

  /// Holds the names of the arrays whose values are wrong, and which need another format.
  std::set<std::string> exceedingFloat32{};
  std::set<std::string> needingOtherFill{};
};

/// Computes a union or an intersection. An inactive voxel counts with its background, and a missing
/// value gives way. Where neither grid has a value, the result is missing, unless all backgrounds
/// are zero. Operation::Last pastes the active voxels of `second` over `first`.
class VolumeMerge
{
public:
  /// Both maps have one domain. `formats` has each array's type and fill values in the result.
  VolumeMerge(MergeInput first, MergeInput second, Overlay overlay, Operation operation,
    const std::map<std::string, Format>& formats);

  /// Returns the bytes of the voxels that are inactive in both grids but must become active,
  /// because their merged value is not the merged background.
  double activatedBytes() const;

  /// Merges in `space`, and returns the result on the host.
  MergeResult run(Space space) const;

private:
  /// Holds what one input has of one array.
  struct Part
  {
    std::vector<Box> boxes;
    Channel backgrounds; // a tuple for each box
  };

  struct Array
  {
    Format format;
    std::array<Part, 2> parts{};
    bool isZeroOutside = true;
  };

  void addArray(const Format& format);
  void findActivated();

  /// Returns the merged value of a voxel that is inactive in both grids. `covers` numbers its box
  /// in each part, or is kAbsent.
  Tuple mergeBackgrounds(const Array& array, const std::array<int, 2>& covers);

  std::array<MergeInput, 2> inputs_;
  Overlay overlay_;
  Operation operation_;
  std::vector<Array> arrays_;
  std::vector<Box> activatedBoxes_;
  std::vector<BlockMap> activatedBlanks_;
  MergeResult ofBackgrounds_; // has only the names
};

} // namespace vkern::sparse
