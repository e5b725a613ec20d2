/**
 * @class vtkToSparseBlocks
 * @brief Keeps only the blocks of a volume that have active voxels.
 *
 * Port 0 is the input with sparse arrays. Port 1 is the same grid as boxes.
 */
#pragma once

#include "Core/vtkManyArraysFilter.h"

#ifndef __VTK_WRAP__
namespace vkern::sparse
{
struct BlockMap;
}
#endif

class VOLUMEKERNELSFILTERS_EXPORT vtkToSparseBlocks : public vtkManyArraysFilter
{
public:
  static vtkToSparseBlocks* New();
  vtkTypeMacro(vtkToSparseBlocks, vtkManyArraysFilter);
  vkernPrintSelfMacro(BlockSize, AutoBackground, Background, Criterion, Tolerance, Range, Dilate);

  enum Criteria : std::uint8_t
  {
    CRITERION_BACKGROUND,
    CRITERION_RANGE
  };

  ///@{
  /// Sets the number of voxels on a block's side: 4, 8 or 16.
  vtkSetMacro(BlockSize, int);
  vtkGetMacro(BlockSize, int);
  ///@}

  ///@{
  /// With AutoBackground, each array's background is its most common value, or with a Range a
  /// missing value. Without it, every array's background is Background.
  vtkSetMacro(AutoBackground, bool);
  vtkGetMacro(AutoBackground, bool);
  vtkSetMacro(Background, double);
  vtkGetMacro(Background, double);
  ///@}

  ///@{
  /// CRITERION_BACKGROUND activates the voxels that are further than Tolerance from the background.
  /// CRITERION_RANGE activates the voxels where the array to process lies in Range.
  vtkSetMacro(Criterion, int);
  vtkGetMacro(Criterion, int);
  vtkSetMacro(Tolerance, double);
  vtkGetMacro(Tolerance, double);
  vtkSetVector2Macro(Range, double);
  vtkGetVector2Macro(Range, double);
  ///@}

  ///@{
  /// Sets how many layers of voxels around the active ones become active too.
  vtkSetMacro(Dilate, int);
  vtkGetMacro(Dilate, int);
  ///@}

protected:
  vtkToSparseBlocks();
  ~vtkToSparseBlocks() override = default;

  int RequestInformation(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  void Execute(vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs) override;

  /// Returns the voxels that Execute() would keep, for the points and the cells of each local grid.
  /// The channels have their formats and no values. No array is changed. Collective.
  std::vector<vkern::sparse::BlockMap> FindActiveVoxels(vkern::Job& job, vtkDataObject* volume);

private:
  void CheckProperties() const;

  int BlockSize = 8;
  bool AutoBackground = true;
  double Background = 0;
  int Criterion = CRITERION_BACKGROUND;
  double Tolerance = 0;
  double Range[2] = { 0, 1 };
  int Dilate = 0;
};
