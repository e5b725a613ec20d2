/**
 * @class vtkVolumeDownsample
 * @brief Makes a coarser grid, with one value for each cube of Factor^3 values.
 */
#pragma once

#include "Core/vtkManyArraysFilter.h"

namespace vkern
{
struct Coarsening;
}

class VOLUMEKERNELSFILTERS_EXPORT vtkVolumeDownsample : public vtkManyArraysFilter
{
public:
  static vtkVolumeDownsample* New();
  vtkTypeMacro(vtkVolumeDownsample, vtkManyArraysFilter);
  vkernPrintSelfMacro(Factor, Operation);

  enum Operations : std::uint8_t
  {
    MEAN,
    MIN,
    MAX,
    SAMPLE
  };

  ///@{
  /// Sets the side of a cube, in points or cells.
  vtkSetMacro(Factor, int);
  vtkGetMacro(Factor, int);
  ///@}

  ///@{
  /// Chooses what a cube gives: one of Operations.
  vtkSetMacro(Operation, int);
  vtkGetMacro(Operation, int);
  ///@}

protected:
  vtkVolumeDownsample() = default;
  ~vtkVolumeDownsample() override = default;

  int RequestInformation(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int RequestUpdateExtent(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  void Execute(vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs) override;

private:
  /// Throws InputError if a property is wrong.
  vkern::Coarsening GetCoarsening() const;

  int Factor = 2;
  int Operation = MEAN;
};
