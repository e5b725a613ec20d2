/**
 * @class vtkAnalysisFilter
 * @brief Works on one array, on all blocks of its input as one volume.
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
  vkernPrintSelfMacro(Range, Axis, Operation, ResultName);

  /// Only a scan takes AXIS_XYZ, for all axes in turn, and AXIS_FLAT, for the order of memory.
  enum Axes : std::uint8_t
  {
    AXIS_X,
    AXIS_Y,
    AXIS_Z,
    AXIS_XYZ,
    AXIS_FLAT
  };

  /// A projection takes SUM to ALL. A scan takes SUM, INTEGRAL, MIN, MAX and the last two.
  enum Operations : std::uint8_t
  {
    SUM,
    MEAN,
    INTEGRAL,
    MIN,
    MAX,
    ARG_MIN,
    ARG_MAX,
    ANY,
    ALL,
    PRODUCT,
    SUM_PRODUCT
  };

  ///@{
  /// Sets the values that count as in range, both ends included.
  vtkSetVector2Macro(Range, double);
  vtkGetVector2Macro(Range, double);
  ///@}

  ///@{
  /// The filters that follow lines take one of Axes, one of Operations and a name for the result.
  vtkSetMacro(Axis, int);
  vtkGetMacro(Axis, int);
  vtkSetMacro(Operation, int);
  vtkGetMacro(Operation, int);
  vtkSetStdStringFromCharMacro(ResultName);
  vtkGetCharFromStdStringMacro(ResultName);
  ///@}

protected:
  vtkAnalysisFilter() = default;
  ~vtkAnalysisFilter() override = default;

  int RequestUpdateExtent(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

  /// Fills `output`. Unless that is a table, it is a copy of the input and holds the analysis's
  /// grids.
  virtual void Execute(vkern::Analysis& analysis, vtkDataObject* output) = 0;

  /// Both methods throw InputError if a property is wrong.
  vkern::reduce::Range GetValidRange() const;
  void CheckResult(const vkern::Analysis& analysis) const;

  double Range[2] = { -1e308, 1e308 };
  int Axis = AXIS_Z;
  int Operation = SUM;
  std::string ResultName = "Result";
};
