/**
 * @class vtkMergeSparseBlocks
 * @brief Merges two sparse grids, each a volume or boxes, into the form of the first.
 */
#pragma once

#include "Core/vtkVolumeKernelsFilter.h"
#include "Sparse/vtkPointsToSparseBlocks.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkMergeSparseBlocks : public vtkVolumeKernelsFilter
{
public:
  static vtkMergeSparseBlocks* New();
  vtkTypeMacro(vtkMergeSparseBlocks, vtkVolumeKernelsFilter);
  vkernPrintSelfMacro(Topology, Operation, EmptyVoxels);

  enum Topologies : std::uint8_t
  {
    UNION,
    INTERSECTION,
    DIFFERENCE
  };

  enum EmptyVoxelRules : std::uint8_t
  {
    EMPTY_AUTO,
    EMPTY_INACTIVE,
    EMPTY_ZERO
  };

  ///@{
  /// Sets which voxels stay active: one of Topologies.
  vtkSetMacro(Topology, int);
  vtkGetMacro(Topology, int);
  ///@}

  ///@{
  /// Sets how values merge: one of vtkPointsToSparseBlocks::Operations. LAST takes the second
  /// input's.
  vtkSetMacro(Operation, int);
  vtkGetMacro(Operation, int);
  ///@}

  ///@{
  /// Sets which voxels hold nothing in an intersection, a difference or LAST: one of
  /// EmptyVoxelRules.
  vtkSetMacro(EmptyVoxels, int);
  vtkGetMacro(EmptyVoxels, int);
  ///@}

protected:
  vtkMergeSparseBlocks();
  ~vtkMergeSparseBlocks() override = default;

  int RequestInformation(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  int Topology = UNION;
  int Operation = vtkPointsToSparseBlocks::SUM;
  int EmptyVoxels = EMPTY_AUTO;
};
