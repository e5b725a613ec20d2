/**
 * @class vtkVolumeContour
 * @brief Extracts isosurfaces, and decodes only the chunks whose ranges they may cross.
 *
 * SetInputArrayToProcess() names the array to contour.
 */
#pragma once

#include "Viewing/vtkSurfaceFilter.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkVolumeContour : public vtkSurfaceFilter
{
public:
  static vtkVolumeContour* New();
  vtkTypeMacro(vtkVolumeContour, vtkSurfaceFilter);
  vkernPrintSelfMacro(Isosurfaces, ComputeNormals);

  ///@{
  /// Lists the isovalues.
  vkernListMacro(Isosurface, double, value);
  ///@}

  ///@{
  /// Sets whether the points of a surface get normals, from the gradient.
  vtkSetMacro(ComputeNormals, bool);
  vtkGetMacro(ComputeNormals, bool);
  ///@}

protected:
  vtkVolumeContour() = default;
  ~vtkVolumeContour() override = default;

  void Extract(vkern::Job& job, vtkDataObject* volume, vtkPolyData* output) override;

private:
  std::vector<double> Isosurfaces;
  bool ComputeNormals = true;
};
