/**
 * @class vtkPointsToSparseBlocksEstimate
 * @brief Tabulates what vtkPointsToSparseBlocks would keep at each block size, with the same
 * properties.
 */
#pragma once

#include "Sparse/vtkPointsToSparseBlocks.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkPointsToSparseBlocksEstimate : public vtkPointsToSparseBlocks
{
public:
  static vtkPointsToSparseBlocksEstimate* New();
  vtkTypeMacro(vtkPointsToSparseBlocksEstimate, vtkPointsToSparseBlocks);

  /// Has no effect: the blocks of every size follow from the smallest.
  void SetBlockSize(int /*size*/) override {}

protected:
  vtkPointsToSparseBlocksEstimate();
  ~vtkPointsToSparseBlocksEstimate() override = default;

  void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
};
