/**
 * @class vtkZFPDecompress
 * @brief Turns compressed arrays into plain ones.
 */
#pragma once

#include "vtkVolumeKernelsFilter.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkZFPDecompress : public vtkVolumeKernelsFilter
{
public:
  static vtkZFPDecompress* New();
  vtkTypeMacro(vtkZFPDecompress, vtkVolumeKernelsFilter);

  vtkZFPDecompress(const vtkZFPDecompress&) = delete;
  void operator=(const vtkZFPDecompress&) = delete;

protected:
  vtkZFPDecompress() = default;
  ~vtkZFPDecompress() override = default;

  void Execute(vkern::Job& job, vtkInformationVector* outputs) override;
};
