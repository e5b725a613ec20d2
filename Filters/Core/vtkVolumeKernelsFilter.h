/**
 * @class vtkVolumeKernelsFilter
 * @brief What every filter of this plugin shares: back end, missing values, progress and errors.
 *
 * Port 0 has the input's type, unless FillOutputPortInformation() names one. The whole extent is
 * always requested, so that results do not depend on the part that a later filter asks for.
 */
#pragma once

#include "VolumeKernelsFiltersModule.h"

#include <vtkDataObjectAlgorithm.h>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace vkern
{
enum class Backend : std::uint8_t;
class Ranks;
struct MissingValues;
} // namespace vkern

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
  /// Numbers that stand for a missing value.
  void AddFillValue(double value);
  void ClearFillValues();
  ///@}

  ///@{
  /// Whether a conventional sentinel, such as -1e34, stands for a missing value too.
  vtkSetMacro(AutoFill, bool);
  vtkGetMacro(AutoFill, bool);
  ///@}

  ///@{
  /// Whether the fill values that an array carries stand for a missing value too.
  vtkSetMacro(CarriedFills, bool);
  vtkGetMacro(CarriedFills, bool);
  ///@}

  /// The fill values that the last execution skipped, in a line for each array that had any.
  vtkGetCharFromStdStringMacro(SkippedValues);

  /// Which GPU or CPU ran the last execution and, if no GPU did, why. Empty after a failure.
  vtkGetCharFromStdStringMacro(RanOn);

  vtkVolumeKernelsFilter(const vtkVolumeKernelsFilter&) = delete;
  void operator=(const vtkVolumeKernelsFilter&) = delete;

protected:
  vtkVolumeKernelsFilter() = default;
  ~vtkVolumeKernelsFilter() override = default;

  /// Fills the outputs. An exception on any rank becomes an error message and empty outputs on all.
  virtual void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) = 0;

#ifndef __VTK_WRAP__
  /// Throws DeviceError at once if the GPU is asked for and there is none.
  vkern::Backend GetUsableBackend() const;

  /// The rules of the running execution, where it also notes the fill values that it skips.
  vkern::MissingValues& GetMissingValues() const { return *this->Missing; }

  /// Those that run the filter together.
  vkern::Ranks GetRanks();

  /// For an output that is smaller than the input, and so may leave ranks without a piece.
  void Repartition(vtkDataObject* output);

  /// A vkern::Progress that reports to VTK, and stops the work when the user aborts it.
  std::function<bool(double)> GetProgressReporter();

  /// What a filter makes of the boxes of a sparse grid.
  enum class BoxesAre : std::uint8_t
  {
    Volume, // Run() sees the volume that they carry
    Kept,   // likewise, and the volume that it leaves on port 0 becomes boxes again
    Mesh
  };
  BoxesAre Boxes = BoxesAre::Volume;

  /// Whether the first input is boxes.
  bool HasBoxes();
#endif

  vtkTypeBool ProcessRequest(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int RequestDataObject(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int RequestUpdateExtent(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;
  int RequestData(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override;

  std::vector<double> FillValues;
  bool AutoFill = true;
  bool CarriedFills = true;

private:
  bool GivesAnyType();
  bool HasFailedOnThisInput();
  void RunOnInputs(vtkInformationVector** inputs, vtkInformationVector* outputs);

  int Backend = 0;
  std::string RanOn;
  std::string SkippedValues;
  std::shared_ptr<vkern::MissingValues> Missing;

  /// Why the last execution failed: empty if it was aborted, or its input had failed.
  std::optional<std::string> Problem;
  vtkTimeStamp RanAt;
};
