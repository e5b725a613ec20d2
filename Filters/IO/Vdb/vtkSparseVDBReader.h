/**
 * @class vtkSparseVDBReader
 * @brief Reads the grids of an OpenVDB or NanoVDB file as sparse point arrays.
 *
 * Grids on one lattice give an image, and others a multiblock dataset with an image for each
 * lattice. A volume that is too large to expand is given as boxes.
 */
#pragma once

#include "IO/vtkVolumeKernelsReader.h"

#include <cstdint>
#include <map>
#include <memory>

#ifndef __VTK_WRAP__
namespace vkern::vdb
{
struct GridHeader;
}
#endif

class VOLUMEKERNELSFILTERS_EXPORT vtkSparseVDBReader : public vtkVolumeKernelsReader
{
public:
  static vtkSparseVDBReader* New();
  vtkTypeMacro(vtkSparseVDBReader, vtkVolumeKernelsReader);
  vkernPrintSelfMacro(Form, ActiveVoxelsOnly);

  enum Forms : std::uint8_t
  {
    AUTO,
    VOLUME,
    BOXES
  };

  ///@{
  /// Chooses the form of the sparse grid. AUTO gives boxes only if an array of the volume could not
  /// be expanded in memory.
  vtkSetMacro(Form, int);
  vtkGetMacro(Form, int);
  ///@}

  ///@{
  /// Leaves out the inactive voxels that differ from the background. A level set then has only its
  /// narrow band, and is missing elsewhere.
  vtkSetMacro(ActiveVoxelsOnly, bool);
  vtkGetMacro(ActiveVoxelsOnly, bool);
  ///@}

protected:
  vtkSparseVDBReader();
  ~vtkSparseVDBReader() override;

  vtkSmartPointer<vtkDataObject> ReadOutline(vtkInformation* information) override;
  vtkSmartPointer<vtkDataObject> Read(const vkern::Box& points, vtkInformation* request) override;

private:
#ifndef __VTK_WRAP__
  struct Listing;
  struct Plan;

  /// Returns the chosen grids of a file that can become arrays, with their bounds.
  std::vector<vkern::vdb::GridHeader> ChosenGridsOf(const std::string& name);
  Plan MakePlan();

  /// The pipeline asks for an outline several times for each update, and a series needs all files'.
  std::map<std::string, std::unique_ptr<Listing>> Listings;
#endif

  int Form = AUTO;
  bool ActiveVoxelsOnly = false;
};
