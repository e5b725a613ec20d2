/**
 * @class vtkManyArraysFilter
 * @brief Copies a volume to port 0, and works on any number of its arrays.
 */
#pragma once

#include "Core/vtkVolumeKernelsFilter.h"

#include <string>

namespace vkern
{
struct Job;
}

class VOLUMEKERNELSFILTERS_EXPORT vtkManyArraysFilter : public vtkVolumeKernelsFilter
{
public:
  vtkAbstractTypeMacro(vtkManyArraysFilter, vtkVolumeKernelsFilter);
  vkernPrintSelfMacro(PointArrays, CellArrays);

  ///@{
  /// Lists the arrays to work on. Both lists start with "(all)", which stands for every numeric
  /// array as long as the list has no other name.
  vkernListMacro(PointArray, const char*, value ? value : "");
  vkernListMacro(CellArray, const char*, value ? value : "");
  ///@}

protected:
  vtkManyArraysFilter();
  ~vtkManyArraysFilter() override = default;

  void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

  /// Changes the job's arrays and fills the other outputs. `volume` is the copy of the input, which
  /// is the first output unless that is a table or a surface.
  virtual void Execute(vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs) = 0;

  std::vector<std::string> PointArrays;
  std::vector<std::string> CellArrays;
};
