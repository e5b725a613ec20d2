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

  vtkVKH5Reader(const vtkVKH5Reader&) = delete;
  void operator=(const vtkVKH5Reader&) = delete;

protected:
  vtkVKH5Reader() = default;
  ~vtkVKH5Reader() override = default;

#ifndef __VTK_WRAP__
  vtkSmartPointer<vtkDataObject> ReadOutline(vtkInformation* information) override;
  vtkSmartPointer<vtkDataObject> Read(const vkern::Box& points, vtkInformation* request) override;
#endif
};
