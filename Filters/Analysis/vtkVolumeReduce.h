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

protected:
  vtkVolumeReduce() { this->SetOutputTypes({ "vtkTable" }); }
  ~vtkVolumeReduce() override = default;

  void Execute(vkern::Analysis& analysis, vtkDataObject* output) override;
};
