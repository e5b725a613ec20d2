/**
 * @class vtkAnalysisFilter
 * @brief A filter that takes one array, on all blocks of its input as one volume.
 */
#pragma once

#include "Core/vtkVolumeKernelsFilter.h"

#include <string>

namespace vkern
{
class Analysis;
namespace reduce
{
struct Range;
}
} // namespace vkern

class VOLUMEKERNELSFILTERS_EXPORT vtkAnalysisFilter : public vtkVolumeKernelsFilter
{
public:
  vtkAbstractTypeMacro(vtkAnalysisFilter, vtkVolumeKernelsFilter);

  ///@{
  /// The values that count as in range, both ends included.
  vtkSetVector2Macro(Range, double);
  vtkGetVector2Macro(Range, double);
  ///@}

  ///@{
  /// For the filters that follow lines: 0 to 2 for X to Z, and a vkern::reduce::Operation.
  vtkSetMacro(Axis, int);
  vtkGetMacro(Axis, int);
  vtkSetMacro(Operation, int);
  vtkGetMacro(Operation, int);
  vtkSetStdStringFromCharMacro(ResultName);
  vtkGetCharFromStdStringMacro(ResultName);
  ///@}

  vtkAnalysisFilter(const vtkAnalysisFilter&) = delete;
  void operator=(const vtkAnalysisFilter&) = delete;

protected:
  vtkAnalysisFilter() = default;
  ~vtkAnalysisFilter() override = default;

  int RequestUpdateExtent(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

  /// Unless `output` is a table, it is a copy of the input, and holds the analysis's grids.
  virtual void Execute(vkern::Analysis& analysis, vtkDataObject* output) = 0;

#ifndef __VTK_WRAP__
  /// These throw InputError where the properties are wrong.
  vkern::reduce::Range GetValidRange() const;
  void CheckResult(const vkern::Analysis& analysis) const;
#endif

  double Range[2] = { -1e308, 1e308 };
  int Axis = 2;
  int Operation = 0;
  std::string ResultName = "Result";
};
