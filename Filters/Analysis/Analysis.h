// One array of a dataset as reductions, projections and scans take it.
#pragma once

#include "Arrays/MissingValues.h"
#include "Grid/BlockOwnership.h"
#include "reduce/Volume.h"

namespace vkern
{

class Analysis
{
public:
  /// Of the filter's first input array, on those of `grids` that have it. They are those of `data`.
  Analysis(vtkAlgorithm* filter, vtkDataObject* data, const DistributedBlocks& grids,
    Backend backend, MissingValues& missing);

  const DistributedBlocks& grids() const { return grids_; }
  const VolumeArray& array() const { return array_; }
  const VolumeArray& secondArray() const { return secondArray_; }
  const BlockOwnership& ownership() const { return ownership_; }

  /// Empty unless the grids tile a lattice.
  Box whole() const { return ownership_.whole.value_or(Box{}); }

  enum class Use : std::uint8_t
  {
    Counts,    // each entry once. The spacings multiply to volumes, or to areas on flat grids
    Integrals, // likewise, but a point that separate volumes share stands for some of each
    Lines      // each entry once. The spacings are lengths
  };

  /// One volume if the grids tile a lattice, and otherwise one for each.
  std::vector<reduce::Volume> volumes(Use use) const;

  /// For lines. Throws InputError, which names the `work`, unless the grids
  /// tile a lattice.
  reduce::Volume volume(const std::string& work) const;

  /// Likewise for the filter's second input array, which `property` sets.
  reduce::Volume secondVolume(const std::string& property);

  /// Empty if the volumes' spacing is the real one.
  std::string whyNoSpacing() const;

private:
  std::vector<reduce::Volume> volumesOf(const VolumeArray& array, Use use) const;

  vtkAlgorithm* filter_;
  Backend backend_;
  MissingValues& missing_;
  DistributedBlocks grids_;
  VolumeArray array_;
  VolumeArray secondArray_{};
  BlockOwnership ownership_;
};

} // namespace vkern
