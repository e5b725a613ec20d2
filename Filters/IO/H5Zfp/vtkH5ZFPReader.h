/**
 * @class vtkH5ZFPReader
 * @brief Reads an HDF5 or NetCDF-4 file whose datasets went through H5Z-ZFP, as the point arrays of
 * a grid with the file's coordinates and time steps.
 */
#pragma once

#include "IO/vtkVolumeKernelsReader.h"

#ifndef __VTK_WRAP__
#include "IO/Zfp/KeptForFile.h"

#include <map>
#include <set>

namespace vkern::h5zfp
{
struct Contents;
struct Selection;
struct Settings;
} // namespace vkern::h5zfp
#endif

class VOLUMEKERNELSFILTERS_EXPORT vtkH5ZFPReader : public vtkVolumeKernelsReader
{
public:
  static vtkH5ZFPReader* New();
  vtkTypeMacro(vtkH5ZFPReader, vtkVolumeKernelsReader);
  vkernPrintSelfMacro(TimeAxis, ComponentAxis, ReadCoordinates, MaskAndScale, TimeUnits);

  /// Claims a file that holds ZFP, and one that begins as HDF5 but that HDF5 cannot open.
  int CanReadFile(const char* name) override;

  enum AxisChoices : std::uint8_t
  {
    AXIS_AUTO,
    AXIS_OUTERMOST,
    AXIS_NONE
  };

  ///@{
  /// Each is one of AxisChoices. AXIS_OUTERMOST takes the first axis of each dataset as its time,
  /// or the last one as its components.
  vtkSetMacro(TimeAxis, int);
  vtkSetMacro(ComponentAxis, int);
  ///@}

  /// If this is off, points and time steps go by their indices.
  vtkSetMacro(ReadCoordinates, bool);

  /// If this is off, arrays hold their stored numbers, and carry their fill values.
  vtkSetMacro(MaskAndScale, bool);

  /// Times are converted to these units, such as "days since 2000-01-01". By default they are those
  /// of the file, or of the first file of its series.
  vtkSetStdStringFromCharMacro(TimeUnits);

  ///@{
  /// These describe the file after a request for information: the units of the announced times, and
  /// the datasets that are neither selected nor coordinates.
  std::string GetUnitsOfTimes() const { return this->UnitsOfTimes; }
  std::vector<std::string> GetUnselectedDatasets() const { return this->Unselected; }
  ///@}

protected:
  vtkH5ZFPReader() = default;
  ~vtkH5ZFPReader() override = default;

  vtkSmartPointer<vtkDataObject> ReadOutline(vtkInformation* information) override;
  vtkSmartPointer<vtkDataObject> Read(const vkern::Box& points, vtkInformation* request) override;

private:
  vkern::h5zfp::Settings CurrentSettings();
  vkern::h5zfp::Contents& Open();
  std::string ChooseTimeUnits(const std::string& own);
  vkern::h5zfp::Selection Select();

  int TimeAxis = AXIS_AUTO;
  int ComponentAxis = AXIS_AUTO;
  bool ReadCoordinates = true;
  bool MaskAndScale = true;
  std::string TimeUnits;

  std::map<std::string, std::string> UnitsOfSeries; // by the name of its first file
  std::string UnitsOfTimes;
  std::vector<std::string> Unselected;

  vkern::KeptForFile<vkern::h5zfp::Contents> Kept;
  std::set<std::string> GivenWarnings;
};
