/**
 * @class vtkVKH5Writer
 * @brief Writes a whole dataset to a .vkh5 file.
 */
#pragma once

#include "IO/vtkVolumeKernelsWriter.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkVKH5Writer : public vtkVolumeKernelsWriter
{
public:
  static vtkVKH5Writer* New();
  vtkTypeMacro(vtkVKH5Writer, vtkVolumeKernelsWriter);

protected:
  vtkVKH5Writer() = default;
  ~vtkVKH5Writer() override = default;

  void WriteTo(const std::string& path, vtkDataObject* data) override;
};
