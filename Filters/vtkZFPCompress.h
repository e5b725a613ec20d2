/**
 * @class vtkZFPCompress
 * @brief Compresses the arrays of a volume with ZFP.
 *
 * Port 0 is the input with compressed arrays. Port 1 is a table with one row per array.
 */
#pragma once

#include "vtkVolumeKernelsFilter.h"

class VOLUMEKERNELSFILTERS_EXPORT vtkZFPCompress : public vtkVolumeKernelsFilter
{
public:
  static vtkZFPCompress* New();
  vtkTypeMacro(vtkZFPCompress, vtkVolumeKernelsFilter);

  enum Modes : unsigned char
  {
    FixedRate = 1
  };

  vtkSetMacro(Mode, int);
  vtkGetMacro(Mode, int);

  ///@{
  /// Bits per value: above 0 and at most 64.
  vtkSetMacro(Rate, double);
  vtkGetMacro(Rate, double);
  ///@}

  ///@{
  /// Numbers that stand for a missing value.
  void AddFillValue(double value);
  void ClearFillValues();
  ///@}

  ///@{
  /// Whether an evident sentinel, such as -1e34, stands for a missing value too.
  vtkSetMacro(AutoFill, bool);
  vtkGetMacro(AutoFill, bool);
  ///@}

  vtkZFPCompress(const vtkZFPCompress&) = delete;
  void operator=(const vtkZFPCompress&) = delete;

protected:
  vtkZFPCompress();
  ~vtkZFPCompress() override = default;

  int FillOutputPortInformation(int port, vtkInformation* information) override;
  void Execute(vkern::Job& job, vtkInformationVector* outputs) override;

private:
  int Mode = FixedRate;
  double Rate = 8;
  std::vector<double> FillValues;
  bool AutoFill = true;
};
