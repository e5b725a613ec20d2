/**
 * @class vtkMergeSparseBlocks
 * @brief Merges two sparse grids, each a volume or boxes, into the form of the first.
 */
#pragma once

#include "vtkVolumeKernelsFilter.h"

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
  /// Where both are active: 0 for Sum, 1 for Mean, 2 for Min, 3 for Max, 4 for Last, the second's.
  vtkSetMacro(Operation, int);
  vtkGetMacro(Operation, int);
  ///@}

  vtkMergeSparseBlocks(const vtkMergeSparseBlocks&) = delete;
  void operator=(const vtkMergeSparseBlocks&) = delete;

protected:
  vtkMergeSparseBlocks();
  ~vtkMergeSparseBlocks() override = default;

  void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  int Topology = 0;
  int Operation = 0;
};
