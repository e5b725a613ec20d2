/**
 * @class vtkSurfaceFilter
 * @brief Gives one surface of a volume on each rank, with the chosen arrays on it.
 */
#pragma once

#include "Core/vtkManyArraysFilter.h"

class vtkPolyData;

class VOLUMEKERNELSFILTERS_EXPORT vtkSurfaceFilter : public vtkManyArraysFilter
{
public:
  vtkAbstractTypeMacro(vtkSurfaceFilter, vtkManyArraysFilter);

protected:
  vtkSurfaceFilter();
  ~vtkSurfaceFilter() override = default;

  /// The job has grids, and all of them have each of its arrays. Collective.
  virtual void Extract(vkern::Job& job, vtkDataObject* volume, vtkPolyData* output) = 0;

  void Execute(vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs) override;
};
