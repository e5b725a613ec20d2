// One array of a dataset as reductions, projections and scans take it.
#pragma once

#include "Lattice.h"
#include "MissingValues.h"
#include "reduce/Volume.h"

namespace vkern
{

class Analysis
{
public:
  /// Of the filter's first input array, on those of `grids` that have it. They are those of `data`.
  Analysis(vtkAlgorithm* filter, vtkDataObject* data, const Grids& grids, Backend backend,
    MissingValues& missing);

  const Grids& grids() const { return grids_; }
  const VolumeArray& array() const { return array_; }
  const VolumeArray& secondArray() const { return secondArray_; }
  const Lattice& lattice() const { return lattice_; }

  /// Empty unless the grids tile a lattice.
  Box whole() const { return lattice_.whole.value_or(Box{}); }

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
  Grids grids_;
  VolumeArray array_;
  VolumeArray secondArray_{};
  Lattice lattice_;
};

} // namespace vkern
