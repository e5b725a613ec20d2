/**
 * @class vtkVolumeKernelsFilter
 * @brief What every filter of this plugin shares: array selection, back end, progress and errors.
 *
 * Port 0 has the input's type. The whole extent is always requested, so that results do not depend
 * on the part that a later filter asks for.
 */
#pragma once

#include "VolumeKernelsFiltersModule.h"

#include <vtkDataObjectAlgorithm.h>

#include <string>
#include <vector>

namespace vkern
{
class Job;
}

class VOLUMEKERNELSFILTERS_EXPORT vtkVolumeKernelsFilter : public vtkDataObjectAlgorithm
{
public:
  vtkAbstractTypeMacro(vtkVolumeKernelsFilter, vtkDataObjectAlgorithm);

  ///@{
  /// 0 for Auto, 1 for GPU, 2 for CPU.
  vtkSetMacro(Backend, int);
  vtkGetMacro(Backend, int);
  ///@}

  ///@{
  /// The arrays to work on. Both lists start with "(all)", which stands for every numeric array.
  void AddPointArray(const char* name);
  void ClearPointArrays();
  void AddCellArray(const char* name);
  void ClearCellArrays();
  ///@}

  vtkVolumeKernelsFilter(const vtkVolumeKernelsFilter&) = delete;
  void operator=(const vtkVolumeKernelsFilter&) = delete;

protected:
  vtkVolumeKernelsFilter();
  ~vtkVolumeKernelsFilter() override = default;

  /// Changes the job's arrays, and fills the ports after the first. An exception becomes an error
  /// message and empty outputs.
  virtual void Execute(vkern::Job& job, vtkInformationVector* outputs) = 0;

  int RequestDataObject(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int RequestUpdateExtent(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int RequestData(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;

private:
  void Run(vtkDataObject* input, vtkInformationVector* outputs);

  int Backend = 0;
  std::vector<std::string> PointArrays;
  std::vector<std::string> CellArrays;
};
