/**
 * @class vtkVolumeKernelsReader
 * @brief What this plugin's readers share. A file that cannot be read gives one error when its data
 * is asked for, and an empty output.
 */
#pragma once

#include "Core/vtkVolumeKernelsFilter.h"

#include <vtkDataObjectAlgorithm.h>
#include <vtkNew.h>
#include <vtkSmartPointer.h>

#include <optional>
#include <string>
#include <vector>

class vtkDataArraySelection;

namespace vkern
{
struct Box;
}

class VOLUMEKERNELSFILTERS_EXPORT vtkVolumeKernelsReader : public vtkDataObjectAlgorithm
{
public:
  vtkAbstractTypeMacro(vtkVolumeKernelsReader, vtkDataObjectAlgorithm);
  vkernPrintSelfMacro(FileName, Backend);

  vtkSetStdStringFromCharMacro(FileName);
  vtkGetCharFromStdStringMacro(FileName);

  /// Returns true unless other readers share the extension, so that a damaged file gets this
  /// reader's error.
  virtual int CanReadFile(const char* /*name*/) { return 1; }

  ///@{
  /// Chooses where arrays are decoded: one of vtkVolumeKernelsFilter::Backends.
  vtkSetMacro(Backend, int);
  vtkGetMacro(Backend, int);
  ///@}

  vtkDataArraySelection* GetPointDataArraySelection();
  vtkDataArraySelection* GetCellDataArraySelection();
  vtkMTimeType GetMTime() override;

  /// Returns why the last request for information could not open the file, or an empty string.
  std::string GetOutlineError() const;

#ifndef __VTK_WRAP__
  /// Names the time to read in place of the requested one, for a series that numbers its steps.
  void ChooseTime(std::optional<double> time) { this->ChosenTime = time; }

  /// Names all files of the series, for a reader whose outline must suit each of them.
  void SetSeries(std::vector<std::string> names) { this->Series = std::move(names); }
#endif

protected:
  vtkVolumeKernelsReader();
  ~vtkVolumeKernelsReader() override;

  /// Returns the dataset without its arrays. This may also list the arrays, and set the time in
  /// `information`.
  virtual vtkSmartPointer<vtkDataObject> ReadOutline(vtkInformation* information) = 0;

  /// Reads the dataset. If the dataset is one grid, this reads only `points`.
  virtual vtkSmartPointer<vtkDataObject> Read(
    const vkern::Box& points, vtkInformation* request) = 0;

  /// Tells the pipeline the times of a file's steps, which must rise.
  static void AnnounceTimes(const std::vector<double>& times, vtkInformation* information);

  /// Returns the number of the last step that does not come after the wanted time, or else zero.
  std::size_t StepFor(const std::vector<double>& times, vtkInformation* request) const;

  int RequestDataObject(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int RequestInformation(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int RequestData(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;

  std::string FileName;
  std::vector<std::string> Series;
  int Backend = vtkVolumeKernelsFilter::BACKEND_AUTO;

private:
  /// Returns the outline, or an empty image if the file cannot be read.
  vtkSmartPointer<vtkDataObject> TryOutline(vtkInformation* information);

  std::string OutlineProblem;
  std::optional<double> ChosenTime;
  vtkNew<vtkDataArraySelection> PointArrays;
  vtkNew<vtkDataArraySelection> CellArrays;
};
