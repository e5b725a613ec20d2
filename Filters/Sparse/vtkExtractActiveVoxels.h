/**
 * @class vtkExtractActiveVoxels
 * @brief Gives the active voxels of a sparse grid as an unstructured grid, with all their arrays.
 */
#pragma once

#include "Core/vtkVolumeKernelsFilter.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkExtractActiveVoxels : public vtkVolumeKernelsFilter
{
public:
  static vtkExtractActiveVoxels* New();
  vtkTypeMacro(vtkExtractActiveVoxels, vtkVolumeKernelsFilter);
  vkernPrintSelfMacro(Voxels);

  enum VoxelKinds : std::uint8_t
  {
    AUTO,
    POINTS,
    CELLS,
    CELL_CENTERS
  };

  ///@{
  /// Sets what to extract: one of VoxelKinds. AUTO takes the cells if any cell array is sparse, and
  /// otherwise the points.
  vtkSetMacro(Voxels, int);
  vtkGetMacro(Voxels, int);
  ///@}

protected:
  vtkExtractActiveVoxels() { this->SetOutputTypes({ "vtkUnstructuredGrid" }); }
  ~vtkExtractActiveVoxels() override = default;

  void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  int Voxels = AUTO;
};
