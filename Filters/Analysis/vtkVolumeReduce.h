/**
 * @class vtkVolumeReduce
 * @brief Gives a table of an array's sums and extremes, with one row per component.
 */
#pragma once

#include "Analysis/vtkAnalysisFilter.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkVolumeReduce : public vtkAnalysisFilter
{
public:
  static vtkVolumeReduce* New();
  vtkTypeMacro(vtkVolumeReduce, vtkAnalysisFilter);

  vtkVolumeReduce(const vtkVolumeReduce&) = delete;
  void operator=(const vtkVolumeReduce&) = delete;

protected:
  vtkVolumeReduce() = default;
  ~vtkVolumeReduce() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  void Execute(vkern::Analysis& analysis, vtkDataObject* output) override;
};
