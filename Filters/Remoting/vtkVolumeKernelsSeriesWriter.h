/**
 * @class vtkVolumeKernelsSeriesWriter
 * @brief Runs one of this plugin's writers for each time step. A step that has failed upstream gets
 * an error and no file, and the other steps are written.
 */
#pragma once

#include "VolumeKernelsRemotingModule.h"

#include <vtkFileSeriesWriter.h>

class VOLUMEKERNELSREMOTING_EXPORT vtkVolumeKernelsSeriesWriter : public vtkFileSeriesWriter
{
public:
  static vtkVolumeKernelsSeriesWriter* New();
  vtkTypeMacro(vtkVolumeKernelsSeriesWriter, vtkFileSeriesWriter);

  /// Writes the chosen arrays, and always the arrays that mark blanking and ghosts.
  int Write();

  /// If set, a vtkVKH5Writer gets all time steps for one file.
  vtkSetMacro(InOneFile, bool);

protected:
  vtkVolumeKernelsSeriesWriter() = default;
  ~vtkVolumeKernelsSeriesWriter() override = default;

  int RequestData(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  bool InOneFile = false;
  bool HasWrittenLastStep = false; // A stock reader that fails ends the loop over the steps.
};
