/**
 * @class vtkH5ZFPReader
 * @brief Reads the datasets of an HDF5 file that went through H5Z-ZFP, as the point arrays of an
 * image.
 */
#pragma once

#include "IO/vtkVolumeKernelsReader.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkH5ZFPReader : public vtkVolumeKernelsReader
{
public:
  static vtkH5ZFPReader* New();
  vtkTypeMacro(vtkH5ZFPReader, vtkVolumeKernelsReader);

  int CanReadFile(const char* name) override;

protected:
  vtkH5ZFPReader() = default;
  ~vtkH5ZFPReader() override = default;

  vtkSmartPointer<vtkDataObject> ReadOutline(vtkInformation* information) override;
  vtkSmartPointer<vtkDataObject> Read(const vkern::Box& points, vtkInformation* request) override;
};
