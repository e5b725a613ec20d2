/**
 * @class vtkToSparseBlocksEstimate
 * @brief Tabulates what vtkToSparseBlocks would keep at each block size, with the same properties.
 */
#pragma once

#include "Sparse/vtkToSparseBlocks.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkToSparseBlocksEstimate : public vtkToSparseBlocks
{
public:
  static vtkToSparseBlocksEstimate* New();
  vtkTypeMacro(vtkToSparseBlocksEstimate, vtkToSparseBlocks);

  /// Has no effect: the blocks of every size follow from the smallest.
  void SetBlockSize(int /*size*/) override {}

protected:
  vtkToSparseBlocksEstimate();
  ~vtkToSparseBlocksEstimate() override = default;

  void Execute(vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs) override;
};
