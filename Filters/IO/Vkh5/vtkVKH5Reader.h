/**
 * @class vtkVKH5Reader
 * @brief Reads a .vkh5 file, with its arrays compressed or sparse as they were saved.
 */
#pragma once

#include "IO/vtkVolumeKernelsReader.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkVKH5Reader : public vtkVolumeKernelsReader
{
public:
  static vtkVKH5Reader* New();
  vtkTypeMacro(vtkVKH5Reader, vtkVolumeKernelsReader);

protected:
  vtkVKH5Reader() = default;
  ~vtkVKH5Reader() override = default;

  vtkSmartPointer<vtkDataObject> ReadOutline(vtkInformation* information) override;
  vtkSmartPointer<vtkDataObject> Read(const vkern::Box& points, vtkInformation* request) override;
};
