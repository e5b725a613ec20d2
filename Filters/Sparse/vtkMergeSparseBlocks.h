/**
 * @class vtkMergeSparseBlocks
 * @brief Merges two sparse grids, each a volume or boxes, into the form of the first.
 */
#pragma once

#include "Core/vtkVolumeKernelsFilter.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkMergeSparseBlocks : public vtkVolumeKernelsFilter
{
public:
  static vtkMergeSparseBlocks* New();
  vtkTypeMacro(vtkMergeSparseBlocks, vtkVolumeKernelsFilter);

  ///@{
  /// Which voxels stay active: 0 for Union, 1 for Intersection, 2 for Difference.
  vtkSetMacro(Topology, int);
  vtkGetMacro(Topology, int);
  ///@}

  ///@{
  /// How values merge: 0 for Sum, 1 for Mean, 2 for Min, 3 for Max, 4 for Last, the second's.
  vtkSetMacro(Operation, int);
  vtkGetMacro(Operation, int);
  ///@}

  ///@{
  /// Which voxels hold nothing in an intersection, a difference or Last: 0 for Auto, 1 for the
  /// inactive ones, 2 for those that are zero.
  vtkSetMacro(EmptyVoxels, int);
  vtkGetMacro(EmptyVoxels, int);
  ///@}

  vtkMergeSparseBlocks(const vtkMergeSparseBlocks&) = delete;
  void operator=(const vtkMergeSparseBlocks&) = delete;

protected:
  vtkMergeSparseBlocks();
  ~vtkMergeSparseBlocks() override = default;

  int RequestUpdateExtent(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  int Topology = 0;
  int Operation = 0;
  int EmptyVoxels = 0;
};
