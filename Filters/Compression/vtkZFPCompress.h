/**
 * @class vtkZFPCompress
 * @brief Compresses the arrays of a volume with ZFP.
 *
 * Port 0 is the input with compressed arrays. Port 1 is a table with one row per array.
 */
#pragma once

#include "Core/vtkManyArraysFilter.h"

#ifndef __VTK_WRAP__
namespace vkern
{
struct Request;
}
#endif

class VOLUMEKERNELSFILTERS_EXPORT vtkZFPCompress : public vtkManyArraysFilter
{
public:
  static vtkZFPCompress* New();
  vtkTypeMacro(vtkZFPCompress, vtkManyArraysFilter);
  vkernPrintSelfMacro(
    Mode, ErrorBound, Relative, Tolerance, Precision, LossyIntegers, Rate, AddErrorField);

  enum Modes : std::uint8_t
  {
    ERROR_BOUND,
    FIXED_RATE,
    FIXED_ACCURACY,
    FIXED_PRECISION,
    LOSSLESS
  };

  ///@{
  /// Sets what the codec holds fixed: one of Modes.
  vtkSetMacro(Mode, int);
  vtkGetMacro(Mode, int);
  ///@}

  ///@{
  /// The largest error in Error Bound, and whether it is a share of each component's range.
  vtkSetMacro(ErrorBound, double);
  vtkGetMacro(ErrorBound, double);
  vtkSetMacro(Relative, bool);
  vtkGetMacro(Relative, bool);
  ///@}

  ///@{
  /// The largest error in Fixed Accuracy.
  vtkSetMacro(Tolerance, double);
  vtkGetMacro(Tolerance, double);
  ///@}

  ///@{
  /// Bit planes per block in Fixed Precision: from 1 to 64.
  vtkSetMacro(Precision, int);
  vtkGetMacro(Precision, int);
  ///@}

  ///@{
  /// Whether the mode applies to integer arrays, which are otherwise lossless.
  vtkSetMacro(LossyIntegers, bool);
  vtkGetMacro(LossyIntegers, bool);
  ///@}

  ///@{
  /// Bits per value in Fixed Rate: above 0 and at most 64.
  vtkSetMacro(Rate, double);
  vtkGetMacro(Rate, double);
  ///@}

  ///@{
  /// Whether each compressed array gets an array "<name> Error" beside it: decoded minus original.
  vtkSetMacro(AddErrorField, bool);
  vtkGetMacro(AddErrorField, bool);
  ///@}

protected:
  vtkZFPCompress();
  ~vtkZFPCompress() override = default;

  void Execute(vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs) override;

  /// Returns what the properties ask for. Throws InputError if a property is out of range.
  vkern::Request GetRequest() const;

private:
  /// Throws InputError if the parameter is out of range.
  double GetParameterOfMode() const;

  int Mode = ERROR_BOUND;
  double ErrorBound = 1e-4;
  bool Relative = true;
  double Tolerance = 1e-3;
  int Precision = 16;
  bool LossyIntegers = false;
  double Rate = 8;
  bool AddErrorField = false;
};
