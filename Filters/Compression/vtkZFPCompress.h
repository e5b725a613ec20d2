/**
 * @class vtkZFPCompress
 * @brief Compresses the arrays of a volume, within an error bound or in one of ZFP's modes.
 *
 * Port 0 is the input with compressed arrays. Port 1 is a table with one row per array.
 */
#pragma once

#include "Core/vtkManyArraysFilter.h"

#ifndef __VTK_WRAP__
namespace vkern
{
struct Request;
class SubExtentInput;
} // namespace vkern
#endif

class VOLUMEKERNELSFILTERS_EXPORT vtkZFPCompress : public vtkManyArraysFilter
{
public:
  static vtkZFPCompress* New();
  vtkTypeMacro(vtkZFPCompress, vtkManyArraysFilter);
  vkernPrintSelfMacro(Mode, ErrorBound, Relative, ProtectSmallValues, NoiseFloor, Tolerance,
    Precision, LossyIntegers, Rate, ArraySettings, CompressPoints, AddErrorField, MemoryBudget);

  enum Modes : std::uint8_t
  {
    ERROR_BOUND,
    FIXED_RATE,
    FIXED_ACCURACY,
    FIXED_PRECISION,
    LOSSLESS,
    POINTWISE_BOUND
  };

  ///@{
  /// Sets what the codec holds fixed: one of Modes.
  vtkSetMacro(Mode, int);
  vtkGetMacro(Mode, int);
  ///@}

  ///@{
  /// The largest error in Error Bound, and whether it is a share of each component's range. In
  /// Pointwise Bound it is a share of each value, and must be below 1.
  vtkSetMacro(ErrorBound, double);
  vtkGetMacro(ErrorBound, double);
  vtkSetMacro(Relative, bool);
  vtkGetMacro(Relative, bool);
  ///@}

  ///@{
  /// Whether a relative Error Bound also keeps each value within 100 times ErrorBound of itself, or
  /// in an array of both signs of the largest magnitude in its block.
  vtkSetMacro(ProtectSmallValues, bool);
  vtkGetMacro(ProtectSmallValues, bool);
  ///@}

  ///@{
  /// An absolute error that ProtectSmallValues and Pointwise Bound need not go below.
  vtkSetMacro(NoiseFloor, double);
  vtkGetMacro(NoiseFloor, double);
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
  /// Whether the mode applies to integer arrays, which are otherwise lossless. In the two bounded
  /// modes, so are floating arrays that hold only whole numbers.
  vtkSetMacro(LossyIntegers, bool);
  vtkGetMacro(LossyIntegers, bool);
  ///@}

  ///@{
  /// Bits per value in Fixed Rate: above 0 and at most 64.
  vtkSetMacro(Rate, double);
  vtkGetMacro(Rate, double);
  ///@}

  ///@{
  /// Gives single arrays their own mode. Add three entries for each: the array's name, the mode's
  /// name and its parameter, such as "Density", "Pointwise Bound" and "0.01".
  vkernListMacro(ArraySetting, const char*, value ? value : "");
  ///@}

  ///@{
  /// Whether the points of a curvilinear grid are compressed too, which is always without loss.
  vtkSetMacro(CompressPoints, bool);
  vtkGetMacro(CompressPoints, bool);
  ///@}

  ///@{
  /// Whether each compressed array gets an array "<name> Error" beside it: decoded minus original.
  vtkSetMacro(AddErrorField, bool);
  vtkGetMacro(AddErrorField, bool);
  ///@}

  ///@{
  /// The most MiB of the input that a rank reads at once, if the source can produce sub-extents. A
  /// larger volume is streamed. With 0, that happens if it needs over half of the free memory.
  vtkSetMacro(MemoryBudget, double);
  vtkGetMacro(MemoryBudget, double);
  ///@}

protected:
  vtkZFPCompress();
  ~vtkZFPCompress() override = default;

  int RequestUpdateExtent(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int RequestData(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  void RunOnInputs(vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  void Execute(vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs) override;

  /// Takes the place of Run() for an input that is too large to be read at once. Collective.
  virtual void Stream(const vkern::SubExtentInput& input, vtkInformationVector* outputs);

  /// Returns what the properties ask for. Throws InputError if a property is out of range.
  vkern::Request GetRequest() const;

  std::vector<std::string> ArraySettings;

private:
  std::optional<vkern::SubExtentInput> GetSubExtentInput();
  std::vector<vkern::Request> GetRequests(const vkern::Job& job) const;

  int Mode = ERROR_BOUND;
  double ErrorBound = 1e-4;
  bool Relative = true;
  bool ProtectSmallValues = true;
  double NoiseFloor = 0;
  double Tolerance = 1e-3;
  int Precision = 16;
  bool LossyIntegers = false;
  double Rate = 8;
  bool CompressPoints = true;
  bool AddErrorField = false;
  double MemoryBudget = 0;
};
