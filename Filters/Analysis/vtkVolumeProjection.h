/**
 * @class vtkVolumeProjection
 * @brief Collapses one axis of a volume.
 */
#pragma once

#include "Analysis/vtkAnalysisFilter.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkVolumeProjection : public vtkAnalysisFilter
{
public:
  static vtkVolumeProjection* New();
  vtkTypeMacro(vtkVolumeProjection, vtkAnalysisFilter);

protected:
  vtkVolumeProjection() = default;
  ~vtkVolumeProjection() override = default;

  int RequestInformation(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  void Execute(vkern::Analysis& analysis, vtkDataObject* output) override;
};
