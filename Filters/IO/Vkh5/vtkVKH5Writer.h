/**
 * @class vtkVKH5Writer
 * @brief Writes a whole dataset to a .vkh5 file, alone or as a step of a series.
 */
#pragma once

#include "IO/vtkVolumeKernelsWriter.h"

#include <memory>

class VOLUMEKERNELSFILTERS_EXPORT vtkVKH5Writer : public vtkVolumeKernelsWriter
{
public:
  static vtkVKH5Writer* New();
  vtkTypeMacro(vtkVKH5Writer, vtkVolumeKernelsWriter);
  vkernPrintSelfMacro(Append);

  ///@{
  /// If set, each write adds a step to the series in the file, or starts one.
  vtkSetMacro(Append, bool);
  vtkGetMacro(Append, bool);
  ///@}

  ///@{
  /// The writes between these two calls become the steps of one file with that name, whatever the
  /// FileName. Unless they are appended, the file appears at the end, and only if it is `complete`.
  void BeginSeries(const std::string& fileName);
  void EndSeries(bool complete);
  ///@}

protected:
  vtkVKH5Writer();
  ~vtkVKH5Writer() override;

  void WriteTo(const std::string& path, vtkDataObject* data) override;
  void Save(vtkDataObject* data) override;
  std::string GetTarget() const override;

private:
  struct Series;

  bool Append = false;
  std::unique_ptr<Series> OpenSeries;
};
