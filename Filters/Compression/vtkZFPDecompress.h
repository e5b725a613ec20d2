/**
 * @class vtkZFPDecompress
 * @brief Turns compressed arrays into plain ones.
 */
#pragma once

#include "Core/vtkManyArraysFilter.h"

#include <array>
#include <optional>

class VOLUMEKERNELSFILTERS_EXPORT vtkZFPDecompress : public vtkManyArraysFilter
{
public:
  static vtkZFPDecompress* New();
  vtkTypeMacro(vtkZFPDecompress, vtkManyArraysFilter);
  vkernPrintSelfMacro(VOI);

  ///@{
  /// The extent to cut the volume down to. The default on each axis, (0, -1), keeps all of it.
  vtkSetVector6Macro(VOI, int);
  vtkGetVector6Macro(VOI, int);
  ///@}

protected:
  vtkZFPDecompress() = default;
  ~vtkZFPDecompress() override = default;

  int RequestInformation(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  void Execute(vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs) override;

private:
  /// Returns the extent to keep, or nothing if VOI cuts no axis.
  std::optional<std::array<int, 6>> GetCut() const;
  void Crop(const int cut[6], vkern::Job& job, vtkDataObject* output);

  int VOI[6] = { 0, -1, 0, -1, 0, -1 };
};
