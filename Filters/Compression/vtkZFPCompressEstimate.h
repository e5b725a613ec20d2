/**
 * @class vtkZFPCompressEstimate
 * @brief Tells from a sample of blocks what vtkZFPCompress would report with the same properties.
 *
 * Port 0 has a row for each array. Port 1 has those rows for each of a series of parameters.
 */
#pragma once

#include "Compression/vtkZFPCompress.h"

#include <memory>

class VOLUMEKERNELSFILTERS_EXPORT vtkZFPCompressEstimate : public vtkZFPCompress
{
public:
  static vtkZFPCompressEstimate* New();
  vtkTypeMacro(vtkZFPCompressEstimate, vtkZFPCompress);
  vkernPrintSelfMacro(TargetBytes, TargetRatio);

  ///@{
  /// If a target is above 0, port 0 is for the parameter with the least loss that meets the target.
  vtkSetMacro(TargetBytes, double);
  vtkGetMacro(TargetBytes, double);
  vtkSetMacro(TargetRatio, double);
  vtkGetMacro(TargetRatio, double);
  ///@}

protected:
  vtkZFPCompressEstimate();
  ~vtkZFPCompressEstimate() override;

  void Stream(const vkern::SubExtentInput& input, vtkInformationVector* outputs) override;
  void Execute(vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs) override;

private:
  /// The samples are kept while only the mode, its parameter and the targets change.
  struct Samples;
  std::unique_ptr<Samples> Kept;

  double TargetBytes = 0;
  double TargetRatio = 0;
};
