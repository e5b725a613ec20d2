/**
 * @class vtkZFPWriter
 * @brief Writes one array as a standard zfp stream.
 */
#pragma once

#include "IO/vtkVolumeKernelsWriter.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkZFPWriter : public vtkVolumeKernelsWriter
{
public:
  static vtkZFPWriter* New();
  vtkTypeMacro(vtkZFPWriter, vtkVolumeKernelsWriter);
  vkernPrintSelfMacro(Header);

  vtkSetMacro(Header, bool);
  vtkGetMacro(Header, bool);

protected:
  vtkZFPWriter() = default;
  ~vtkZFPWriter() override = default;

  void WriteTo(const std::string& path, vtkDataObject* data) override;

private:
  bool Header = true;
};
