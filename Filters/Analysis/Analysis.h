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
  /// Selects the filter's first input array on the grids of `data` that have it. Collective.
  Analysis(vtkAlgorithm* filter, vtkDataObject* data, const DistributedBlocks& grids,
    Backend backend, MissingValues& missing);

  const DistributedBlocks& grids() const { return grids_; }
  const VolumeArray& array() const { return array_; }
  const VolumeArray& secondArray() const { return secondArray_; }
  const BlockOwnership& ownership() const { return ownership_; }

  /// Returns an empty box unless the grids tile a lattice.
  Box whole() const { return ownership_.whole.value_or(Box{}); }

  enum class Use : std::uint8_t
  {
    Counts,    // each entry once. The spacings multiply to volumes, or to areas on flat grids
    Integrals, // likewise, but a point that separate volumes share stands for some of each
    Lines      // each entry once. The spacings are lengths
  };

  /// Returns one volume if the grids tile a lattice, and otherwise one for each grid.
  std::vector<reduce::Volume> volumesOf(const VolumeArray& array, Use use) const;

  /// Returns the volume for work along lines. Throws InputError, which names the `work`, unless the
  /// grids tile a lattice.
  reduce::Volume volume(const std::string& work) const;

  /// Returns that volume for the filter's second input array, which `property` sets.
  reduce::Volume secondVolume(const std::string& property);

  /// Returns why the volumes' spacing is not the real one, or else an empty string.
  std::string whyNoSpacing() const;

private:
  vtkAlgorithm* filter_;
  Backend backend_;
  MissingValues& missing_;
  DistributedBlocks grids_;
  VolumeArray array_;
  VolumeArray secondArray_{};
  BlockOwnership ownership_;
};

} // namespace vkern
