#include "Analysis/Analysis.h"

#include "Analysis/DerivedArrays.h"
#include "Arrays/ArraySource.h"
#include "Arrays/DeviceCache.h"
#include "Grid/SharedFacePoints.h"
#include "core/Error.h"

#include <vtkCompositeDataSet.h>
#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkMath.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>

#include <cmath>

namespace vkern
{
namespace
{

/// All of them if none has it, so that the error can list what they have.
DistributedBlocks gridsWithArray(
  vtkAlgorithm* filter, vtkDataObject* data, const DistributedBlocks& grids)
{
  const ArrayChoice choice = choiceOf(grids, filter, 0);
  const auto hasArray = [&](vtkDataSet* block)
  { return attributesOf(block, choice.isOnCells)->GetArray(choice.name.c_str()); };
  for (vtkDataSet* block : vtkCompositeDataSet::GetDataSets(data))
  {
    if (!extentOf(block) && hasArray(block) && block->GetNumberOfPoints() > 0)
    {
      throw InputError("The array '" + choice.name + "' is also on a " + block->GetClassName() +
        ", which is no grid. Choose the grids with Extract Block first.");
    }
  }
  const DistributedBlocks having = grids.where(hasArray);
  return having.empty() ? grids : having;
}

std::array<double, 3> directionOf(vtkImageData* image, int axis)
{
  const double* matrix = image->GetDirectionMatrix()->GetData();
  return { matrix[axis], matrix[3 + axis], matrix[6 + axis] };
}

/// The volume of a cell over the product of its edges, which is less than one where an image's axes
/// are skewed.
double squarenessOf(vtkDataSet* grid)
{
  auto* image = vtkImageData::SafeDownCast(grid);
  if (!image)
  {
    return 1;
  }
  double gram[3][3];
  for (int row = 0; row < 3; ++row)
  {
    for (int column = 0; column < 3; ++column)
    {
      auto first = directionOf(image, row);
      auto second = directionOf(image, column);
      vtkMath::Normalize(first.data());
      vtkMath::Normalize(second.data());
      const bool spans = sizeOf(grid, false)[row] > 1 && sizeOf(grid, false)[column] > 1;
      gram[row][column] = row == column ? 1 : spans ? vtkMath::Dot(first.data(), second.data()) : 0;
    }
  }
  return std::sqrt(vtkMath::Determinant3x3(gram));
}

/// Of the entries in `box` that the pieces hold.
reduce::Spacing spacingOf(const std::vector<const OwnedPiece*>& pieces, const Box& box, int axis,
  bool isOfCells, double flatWidth)
{
  vtkDataSet* first = pieces.front()->grid;
  if (box.size[axis] == 1 && (!isOfCells || sizeOf(first, false)[axis] == 1))
  {
    return { true, 1, flatWidth };
  }
  reduce::Spacing spacing{ isOfCells, box.size[axis] - !isOfCells };
  if (auto* image = vtkImageData::SafeDownCast(first))
  {
    spacing.width =
      std::abs(image->GetSpacing()[axis]) * vtkMath::Norm(directionOf(image, axis).data());
  }
  else if (vtkRectilinearGrid::SafeDownCast(first))
  {
    std::vector<double> coordinates(spacing.cellCount + 1);
    for (const OwnedPiece* piece : pieces)
    {
      const Box points = boxOf(extentOf(piece->grid));
      for (Index3 position = points.origin; position[axis] < points.end(axis); ++position[axis])
      {
        const Index place =
          position[axis] - points.origin[axis] + piece->all.origin[axis] - box.origin[axis];
        if (place >= 0 && place <= spacing.cellCount)
        {
          coordinates[place] = pointOf(piece->grid, position)[axis];
        }
      }
    }
    spacing.widths = generated(spacing.cellCount,
      [&](Index cell) { return std::abs(coordinates[cell + 1] - coordinates[cell]); });
  }
  return spacing;
}

} // namespace

Analysis::Analysis(vtkAlgorithm* filter, vtkDataObject* data, const DistributedBlocks& grids,
  Backend backend, MissingValues& missing)
  : filter_(filter)
  , backend_(backend)
  , missing_(missing)
  , grids_(gridsWithArray(filter, data, grids))
  , array_(selectArray(grids_, filter, 0, "Array"))
  , ownership_(ownershipOf(data, grids_, array_.isOnCells))
{
  inheritMissingValues(array_, filter, grids_, missing);
}

reduce::Volume Analysis::volume(const std::string& work) const
{
  if (!ownership_.whole)
  {
    throw InputError("The blocks with the array '" + array_.name +
      "' do not tile one lattice, so " + work +
      " has no lines to follow. Choose one with Extract Block, or apply Resample To Image first.");
  }
  return volumesOf(array_, Use::Lines).front();
}

reduce::Volume Analysis::secondVolume(const std::string& property)
{
  const VolumeArray& second = secondArray_ = selectArray(grids_, filter_, 1, property);
  const auto kindOf = [](const VolumeArray& array) { return array.isOnCells ? "cell" : "point"; };
  if (second.isOnCells != array_.isOnCells)
  {
    throw InputError(property + " '" + second.name + "' is a " + kindOf(second) + " array, but '" +
      array_.name + "' is a " + kindOf(array_) +
      " array. Convert one with Point Data to Cell Data or Cell Data to Point Data.");
  }
  const auto componentsOf = [](const VolumeArray& array)
  { return array.pieces.front().array->GetNumberOfComponents(); };
  if (componentsOf(second) != 1 && componentsOf(second) != componentsOf(array_))
  {
    throw InputError(property + " '" + second.name + "' has " +
      std::to_string(componentsOf(second)) + " components, but must have one, or as many as '" +
      array_.name + "'.");
  }
  inheritMissingValues(secondArray_, filter_, grids_, missing_);
  return volumesOf(second, Use::Lines).front();
}

std::vector<reduce::Volume> Analysis::volumesOf(const VolumeArray& array, Use use) const
{
  const bool isForVolume = use != Use::Lines;
  const std::uint8_t skippedBits =
    ownership_.hiddenBits() | (use == Use::Integrals ? 0 : ownership_.foreignBits());
  const Fills carried = missing_.carriedBy(array);
  std::vector<reduce::Volume> volumes;
  const auto addVolume = [&](const std::vector<const OwnedPiece*>& pieces, const Box& box)
  {
    reduce::Volume& volume =
      volumes.emplace_back(reduce::Volume{ box.size, {}, {}, ownership_.ranks, carried });
    for (const OwnedPiece* piece : pieces)
    {
      const ArrayPiece& values = array.pieces[piece - ownership_.pieces.data()];
      const auto source = sourceFor(backend_, values.array, values.size);
      const Blanks blanks{ piece->ghosts ? piece->ghosts->Begin() : nullptr, skippedBits };
      for (const Box& owned : use == Use::Integrals ? std::vector{ piece->real } : piece->owned)
      {
        volume.pieces.push_back({ source, owned.relativeTo(piece->all.origin),
          piece->all.relativeTo(box.origin).origin, blanks });
      }
    }
    if (volume.pieces.empty()) // all its points are others', but it needs a type
    {
      const ArrayPiece& values = array.pieces[pieces.front() - ownership_.pieces.data()];
      volume.pieces.push_back({ sourceOf(values.array, values.size), {} });
    }
    volume.spacing = perAxis([&](int axis)
      { return spacingOf(pieces, box, axis, ownership_.isOfCells, isForVolume ? 1 : 0); });
    volume.spacing[0].width *= isForVolume ? squarenessOf(pieces.front()->grid) : 1;
  };

  std::vector<const OwnedPiece*> all;
  for (const OwnedPiece& piece : ownership_.pieces)
  {
    all.push_back(&piece);
    if (!ownership_.whole && !piece.real.isEmpty())
    {
      addVolume({ &piece }, piece.real);
    }
  }
  if (ownership_.whole)
  {
    addVolume(all, *ownership_.whole);
  }
  return volumes;
}

std::string Analysis::whyNoSpacing() const
{
  const bool isCurvilinear =
    anyOf(grids_, [](vtkDataSet* grid) { return grid->IsA("vtkStructuredGrid"); });
  return isCurvilinear ? "a curvilinear grid has no spacing along its axes. Use Integrate "
                         "Variables or apply Resample To Image first"
                       : "";
}

} // namespace vkern
