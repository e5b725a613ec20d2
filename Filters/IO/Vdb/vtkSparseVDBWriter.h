/**
 * @class vtkSparseVDBWriter
 * @brief Writes the arrays of an image as OpenVDB or NanoVDB grids.
 *
 * A sparse array keeps its background and active voxels. Any other is active where it is not zero.
 */
#pragma once

#include "IO/vtkVolumeKernelsWriter.h"

#include <cstdint>
#include <vector>

class VOLUMEKERNELSFILTERS_EXPORT vtkSparseVDBWriter : public vtkVolumeKernelsWriter
{
public:
  static vtkSparseVDBWriter* New();
  vtkTypeMacro(vtkSparseVDBWriter, vtkVolumeKernelsWriter);
  vkernPrintSelfMacro(Nano, ValueType, Scale, FillValues, AutoFill);

  enum ValueTypes : std::uint8_t
  {
    AUTO,
    FLOAT32,
    ORIGINAL
  };

  ///@{
  /// Chooses NanoVDB's format instead of OpenVDB's.
  vtkSetMacro(Nano, bool);
  vtkGetMacro(Nano, bool);
  ///@}

  ///@{
  /// AUTO writes float32 if that changes none of an array's values, and otherwise does as ORIGINAL,
  /// which takes the nearest type that holds the array's. FLOAT32 rounds.
  vtkSetMacro(ValueType, int);
  vtkGetMacro(ValueType, int);
  ///@}

  ///@{
  /// Sets the factor for all lengths and positions.
  vtkSetMacro(Scale, double);
  vtkGetMacro(Scale, double);
  ///@}

  ///@{
  /// Voxels with these values are inactive, and with AutoFill so are those with a sentinel.
  vkernListMacro(FillValue, double, value);
  vtkSetMacro(AutoFill, bool);
  vtkGetMacro(AutoFill, bool);
  ///@}

protected:
  vtkSparseVDBWriter() = default;
  ~vtkSparseVDBWriter() override = default;

  void WriteTo(const std::string& path, vtkDataObject* data) override;

private:
  bool Nano = false;
  int ValueType = AUTO;
  double Scale = 1;
  std::vector<double> FillValues;
  bool AutoFill = true;
};
