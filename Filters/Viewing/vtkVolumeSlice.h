/**
 * @class vtkVolumeSlice
 * @brief Cuts a volume with a plane, and decodes only the chunks that the plane touches.
 */
#pragma once

#include "Viewing/vtkSurfaceFilter.h"

#include <vtkPlane.h>
#include <vtkSmartPointer.h>

class VOLUMEKERNELSFILTERS_EXPORT vtkVolumeSlice : public vtkSurfaceFilter
{
public:
  static vtkVolumeSlice* New();
  vtkTypeMacro(vtkVolumeSlice, vtkSurfaceFilter);

  ///@{
  /// Sets the plane.
  vtkSetSmartPointerMacro(SliceType, vtkPlane);
  vtkGetSmartPointerMacro(SliceType, vtkPlane);
  ///@}

  /// Includes the plane's time.
  vtkMTimeType GetMTime() override;

protected:
  vtkVolumeSlice() = default;
  ~vtkVolumeSlice() override = default;

  void Extract(vkern::Job& job, vtkDataObject* volume, vtkPolyData* output) override;

private:
  vtkSmartPointer<vtkPlane> SliceType = vtkSmartPointer<vtkPlane>::New();
};
