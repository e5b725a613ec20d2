/**
 * @class vtkVolumeKernelsWriter
 * @brief What this plugin's writers share. They write beside the target and then rename, so a
 * failure leaves an earlier file of that name as it was.
 */
#pragma once

#include "Core/PropertyMacros.h"
#include "VolumeKernelsFiltersModule.h"

#include <vtkVersionMacros.h>
#include <vtkWriter.h>

#include <functional>
#include <string>

class VOLUMEKERNELSFILTERS_EXPORT vtkVolumeKernelsWriter : public vtkWriter
{
public:
  vtkAbstractTypeMacro(vtkVolumeKernelsWriter, vtkWriter);
  vkernPrintSelfMacro(FileName);

  vtkSetStdStringFromCharMacro(FileName);
  vtkGetCharFromStdStringMacro(FileName);

  /// If set, the writer gives an error and no file.
  vtkSetMacro(InputHasFailed, bool);

protected:
  vtkVolumeKernelsWriter() = default;
  ~vtkVolumeKernelsWriter() override = default;

  /// Writes the file. All ranks are given the same path. An exception on any rank becomes an error
  /// message on all.
  virtual void WriteTo(const std::string& path, vtkDataObject* data) = 0;

  /// Has WriteTo() fill a file beside the target, and renames that. Collective.
  virtual void Save(vtkDataObject* data);

  /// Runs a job on all ranks, and sets the error code. A failure on any becomes an error on all.
  void Try(const std::function<void()>& job);

  /// Returns the name under which the user will look for what is written.
  virtual std::string GetTarget() const { return this->FileName; }

  int FillInputPortInformation(int port, vtkInformation* information) override;
  vtkTypeBool ProcessRequest(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  void WriteData() override;
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0) // where Update() no longer reaches WriteData()
  bool WriteDataAndReturn() override
  {
    this->WriteData();
    return true;
  }
#endif

private:
  std::string FileName;
  bool InputHasFailed = false;
};
