/**
 * @class vtkVolumeKernelsFilter
 * @brief Handles the back end, missing values, boxes and errors for every filter of this plugin.
 *
 * Port 0 has the input's type, unless SetOutputTypes() names one. The whole extent is
 * always requested, so that results do not depend on the part that a later filter asks for.
 */
#pragma once

#include "Core/PropertyMacros.h"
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
  vkernPrintSelfMacro(Backend, FillValues, AutoFill, CarriedFills, RanOn);

  enum Backends : std::uint8_t
  {
    BACKEND_AUTO,
    BACKEND_GPU,
    BACKEND_CPU
  };

  ///@{
  /// Chooses where the filter runs: one of Backends.
  vtkSetMacro(Backend, int);
  vtkGetMacro(Backend, int);
  ///@}

  ///@{
  /// Lists the numbers that stand for a missing value.
  vkernListMacro(FillValue, double, value);
  ///@}

  ///@{
  /// Sets whether a conventional sentinel, such as -1e34, stands for a missing value too.
  vtkSetMacro(AutoFill, bool);
  vtkGetMacro(AutoFill, bool);
  ///@}

  ///@{
  /// Sets whether the fill values that an array carries stand for a missing value too.
  vtkSetMacro(CarriedFills, bool);
  vtkGetMacro(CarriedFills, bool);
  ///@}

  /// Returns the fill values that the last execution skipped, with a line for each such array.
  vtkGetCharFromStdStringMacro(SkippedValues);

  /// Returns which GPU or CPU ran the last execution and, if no GPU did, why. The text is empty
  /// after a failure.
  vtkGetCharFromStdStringMacro(RanOn);

protected:
  vtkVolumeKernelsFilter() = default;
  ~vtkVolumeKernelsFilter() override = default;

  /// Fills the outputs. Collective. An exception on any rank becomes an error message, an error
  /// code and empty outputs on all ranks.
  virtual void Run(vtkInformationVector** inputs, vtkInformationVector* outputs) = 0;

  /// Calls Run() with the inputs in the form in which it is to see them.
  virtual void RunOnInputs(vtkInformationVector** inputs, vtkInformationVector* outputs);

#ifndef __VTK_WRAP__
  /// Gives the filter a port for each class name. A first "vtkDataObject" follows the input's type.
  void SetOutputTypes(std::vector<std::string> types);

  /// Returns the whole extent of the first input, or of its volume if it is boxes. May return null.
  const int* GetInputWholeExtent() const;

  /// Throws DeviceError at once if the GPU is asked for and there is none.
  vkern::Backend GetUsableBackend() const;

  /// Returns the rules of the running execution, which also record the fill values that it skips.
  vkern::MissingValues& GetMissingValues() const { return *this->Missing; }

  /// Returns the ranks that run the filter together.
  vkern::Ranks GetRanks();

  /// Splits an output anew that is smaller than the input and leaves ranks empty. Collective.
  void Repartition(vtkDataObject* output);

  /// Returns a vkern::Progress that reports to VTK, and stops the work when the user aborts it.
  std::function<bool(double)> GetProgressReporter();

  /// Says what a filter makes of the boxes of a sparse grid.
  enum class BoxesAre : std::uint8_t
  {
    Volume, // Run() sees the volume that they carry
    Kept,   // likewise, and the volume that it leaves on port 0 becomes boxes again
    Mesh
  };
  BoxesAre Boxes = BoxesAre::Volume;

  /// Returns whether the first input is boxes.
  bool HasBoxes();
#endif

  int FillOutputPortInformation(int port, vtkInformation* information) override;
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
  bool GivesAnyType() const { return this->OutputTypes.front() == "vtkDataObject"; }
  vtkDataObject* GetBoxedOutline(vtkInformation* input) const;
  bool HasFailedOnThisInput();

  std::vector<std::string> OutputTypes{ "vtkDataObject" };
  std::vector<int> InputWholeExtent;
  int Backend = BACKEND_AUTO;
  std::string RanOn;
  std::string SkippedValues;
  std::shared_ptr<vkern::MissingValues> Missing;

  /// Says why the last execution failed. The text is empty after an abort or a failed input.
  std::optional<std::string> Problem;
  vtkTimeStamp RanAt;
};
