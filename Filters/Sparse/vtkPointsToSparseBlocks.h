/**
 * @class vtkPointsToSparseBlocks
 * @brief Bins the points of any dataset into a sparse grid, which it gives as boxes.
 *
 * The voxels are the cells of an image whose origin is the world's.
 */
#pragma once

#include "Core/vtkVolumeKernelsFilter.h"

#include <string>

class VOLUMEKERNELSFILTERS_EXPORT vtkPointsToSparseBlocks : public vtkVolumeKernelsFilter
{
public:
  static vtkPointsToSparseBlocks* New();
  vtkTypeMacro(vtkPointsToSparseBlocks, vtkVolumeKernelsFilter);
  vkernPrintSelfMacro(PointArrays, VoxelSize, Bounds, BlockSize, Operation);

  enum Operations : std::uint8_t
  {
    SUM,
    MEAN,
    MIN,
    MAX,
    LAST
  };

  ///@{
  /// Lists the arrays to bin. The list starts with "(all)", which stands for every numeric array.
  vkernListMacro(PointArray, const char*, value ? value : "");
  ///@}

  ///@{
  /// Sets the length of a voxel's side.
  vtkSetMacro(VoxelSize, double);
  vtkGetMacro(VoxelSize, double);
  ///@}

  ///@{
  /// The grid reaches from the voxel of the lower bound to that of the upper, and points outside it
  /// are left out. The default on each axis, (0, -1), takes the points' own bounds.
  vtkSetVector6Macro(Bounds, double);
  vtkGetVector6Macro(Bounds, double);
  ///@}

  ///@{
  /// Sets the number of voxels on a block's side: 4, 8 or 16.
  vtkSetMacro(BlockSize, int);
  vtkGetMacro(BlockSize, int);
  ///@}

  ///@{
  /// Sets how the points of a voxel merge: one of Operations.
  vtkSetMacro(Operation, int);
  vtkGetMacro(Operation, int);
  ///@}

protected:
  vtkPointsToSparseBlocks();
  ~vtkPointsToSparseBlocks() override = default;

  int RequestInformation(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  std::vector<std::string> PointArrays;
  double VoxelSize = 1;
  double Bounds[6] = { 0, -1, 0, -1, 0, -1 };
  int BlockSize = 8;
  int Operation = SUM;
};
