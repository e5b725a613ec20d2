// Writes and reads a whole dataset in a .vkh5 file: a grid, a composite of grids, or the boxes of a
// sparse grid.
#pragma once

#include "IO/Hdf5.h"
#include "exec/TileLoop.h"
#include "ranks/Ranks.h"

#include <vtkSmartPointer.h>

#include <optional>

class vtkDataArraySelection;
class vtkDataObject;

namespace vkern::vkh5
{

inline constexpr const char* kBoxesType = "SparseBoxes";
inline constexpr int kDeepestNesting = 64;

/// The names are indexed by vtkDataObject's attribute types.
inline constexpr const char* kAttributeGroups[] = { "PointData", "CellData", "FieldData" };

enum class Saving : std::uint8_t
{
  Alone,        // fills an empty file
  AsStep,       // adds to a series, which an empty file starts
  AsLastingStep // does so too, and waits until the disk has the step
};

/// Throws InputError for data that the format cannot hold. Collective.
void writeFile(const std::string& path, vtkDataObject* data, const Progress& progress,
  const Ranks& ranks = {}, Saving saving = Saving::Alone);

struct Choice
{
  vtkDataArraySelection* arrays[2]; // of points and of cells
  std::optional<Box> points{};      // for a lone grid, in its extent's indices
  int piece = 0;                    // of the blocks of a composite, or of boxes
  int pieces = 1;
  Backend backend = Backend::Auto;
  Ranks ranks{};
};

/// Each method throws InputError for a file that is damaged.
class File
{
public:
  explicit File(const std::string& path);

  /// Returns the rising times of the steps, or none for a dataset without a time.
  const std::vector<double>& times() const { return times_; }

  /// Chooses the step for the methods below, which is otherwise the first.
  void goToStep(std::size_t step);

  /// Returns the dataset without its arrays, and without the blocks of a composite.
  vtkSmartPointer<vtkDataObject> outline() const;

  /// Returns the outline of the volume that a file of boxes holds. Returns null for another file.
  vtkSmartPointer<vtkDataObject> boxedOutline() const;

  /// Adds the names of the arrays of all blocks to the selections.
  void listArrays(vtkDataArraySelection* ofPoints, vtkDataArraySelection* ofCells) const;

  vtkSmartPointer<vtkDataObject> read(const Choice& choice, const Progress& progress) const;

private:
  h5::Session session_;
  h5::Node root_;
  std::vector<double> times_;
};

} // namespace vkern::vkh5
