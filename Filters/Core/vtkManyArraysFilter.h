/**
 * @class vtkManyArraysFilter
 * @brief A filter that copies a volume to port 0, and works on any number of its arrays.
 */
#pragma once

#include "Core/vtkVolumeKernelsFilter.h"

#include <string>

namespace vkern
{
class Job;
}

class VOLUMEKERNELSFILTERS_EXPORT vtkManyArraysFilter : public vtkVolumeKernelsFilter
{
public:
  vtkAbstractTypeMacro(vtkManyArraysFilter, vtkVolumeKernelsFilter);

  ///@{
  /// The arrays to work on. Both lists start with "(all)", which stands for every numeric array
  /// as long as the list has no other name.
  void AddPointArray(const char* name);
  void ClearPointArrays();
  void AddCellArray(const char* name);
  void ClearCellArrays();
  ///@}

  vtkManyArraysFilter(const vtkManyArraysFilter&) = delete;
  void operator=(const vtkManyArraysFilter&) = delete;

protected:
  vtkManyArraysFilter();
  ~vtkManyArraysFilter() override = default;

  void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) override;

  /// Changes the job's arrays, and fills the ports after the first.
  virtual void Execute(vkern::Job& job, vtkInformationVector* outputs) = 0;

  std::vector<std::string> PointArrays;
  std::vector<std::string> CellArrays;
};
