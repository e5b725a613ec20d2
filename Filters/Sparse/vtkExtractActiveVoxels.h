/**
 * @class vtkExtractActiveVoxels
 * @brief The active voxels of a sparse grid as an unstructured one, with all their arrays.
 */
#pragma once

#include "Core/vtkVolumeKernelsFilter.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkExtractActiveVoxels : public vtkVolumeKernelsFilter
{
public:
  static vtkExtractActiveVoxels* New();
  vtkTypeMacro(vtkExtractActiveVoxels, vtkVolumeKernelsFilter);

  ///@{
  /// 1 for the active points, 2 for the active cells, 3 for points at those cells' centres. 0 takes
  /// the cells if any cell array is sparse, and else the points.
  vtkSetMacro(Voxels, int);
  vtkGetMacro(Voxels, int);
  ///@}

  vtkExtractActiveVoxels(const vtkExtractActiveVoxels&) = delete;
  void operator=(const vtkExtractActiveVoxels&) = delete;

protected:
  vtkExtractActiveVoxels() = default;
  ~vtkExtractActiveVoxels() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  int Voxels = 0;
};
