/**
 * @class vtkSparseVDBWriter
 * @brief Writes the sparse arrays of an image as OpenVDB or NanoVDB grids.
 */
#pragma once

#include "IO/vtkVolumeKernelsWriter.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkSparseVDBWriter : public vtkVolumeKernelsWriter
{
public:
  static vtkSparseVDBWriter* New();
  vtkTypeMacro(vtkSparseVDBWriter, vtkVolumeKernelsWriter);
  vkernPrintSelfMacro(Nano);

  vtkSetMacro(Nano, bool);
  vtkGetMacro(Nano, bool);

protected:
  vtkSparseVDBWriter() = default;
  ~vtkSparseVDBWriter() override = default;

  void WriteTo(const std::string& path, vtkDataObject* data) override;

private:
  bool Nano = false;
};
