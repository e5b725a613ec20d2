/**
 * @class vtkVolumeKernelsSeriesReader
 * @brief Shows files as time steps, through one of this plugin's readers. Each file that can be
 * read gives one step, or all that it holds, whatever the other files hold.
 *
 * vtkFileSeriesReader takes the type, the extent and the kind of time from the first file, even if
 * that is damaged, and it hides a file that has no time or the time of another.
 */
#pragma once

#include "VolumeKernelsRemotingModule.h"

#include <vtkFileSeriesReader.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

class VOLUMEKERNELSREMOTING_EXPORT vtkVolumeKernelsSeriesReader : public vtkFileSeriesReader
{
public:
  static vtkVolumeKernelsSeriesReader* New();
  vtkTypeMacro(vtkVolumeKernelsSeriesReader, vtkFileSeriesReader);

protected:
  vtkVolumeKernelsSeriesReader() = default;
  ~vtkVolumeKernelsSeriesReader() override = default;

  int ProcessRequest(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int RequestInformation(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int RequestUpdateExtent(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int RequestData(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int ReadMetaDataFile(
    const char* name, vtkStringArray* files, std::vector<double>& times, int mostFiles) override;

private:
#ifndef __VTK_WRAP__
  struct Outline
  {
    std::string Problem; // It is empty if the file opens.
    std::vector<double> Times;
  };
  struct Step
  {
    int File;
    std::optional<double> TimeInFile{};
  };
  using Steps = std::map<double, Step>;

  Outline Open(int file);
  void FindSteps();

  /// Returns no steps unless each file that opens has times of its own.
  Steps StepsOfStoredTimes();

  /// Opening every file is worth its time only if they may hold several steps each.
  Steps NumberedSteps(bool opensFiles);

  /// Returns the last step that does not come after the requested time, or else the first step.
  Steps::const_iterator StepFor(vtkInformation* request) const;

  Steps FileAt;  // It is empty for one file without a time.
  int Model = 0; // This is the first file that opens. It gives the type and extent.
  std::vector<double> ListedTimes; // A .series file lists these times.
#endif
};
