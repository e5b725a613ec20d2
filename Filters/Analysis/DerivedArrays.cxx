#include "Analysis/DerivedArrays.h"

#include "Arrays/ArraySource.h"

#include <vtkDataSetAttributes.h>

#include <cmath>

namespace vkern
{
namespace
{

/// Whether the array first appears in the filter that ParaView puts behind every source.
bool wasAdded(const VolumeArray& array, vtkAlgorithm* filter)
{
  return anyOf(blocksBeforePostFilter(filter),
    [&](vtkDataSet* block)
    {
      return block->GetNumberOfPoints() > 0 &&
        !attributesOf(block, array.isOnCells)->HasArray(array.name.c_str());
    });
}

/// Returns the array of several components whose name and an underscore start that of `array`.
std::optional<VolumeArray> vectorOf(const VolumeArray& array)
{
  for (std::size_t end = array.name.rfind('_'); end != std::string::npos && end > 0;
    end = array.name.rfind('_', end - 1))
  {
    VolumeArray vector{ array.name.substr(0, end), array.isOnCells, array.pieces };
    bool isEverywhere = true;
    for (ArrayPiece& piece : vector.pieces)
    {
      piece.array = piece.attributes->GetArray(vector.name.c_str());
      isEverywhere &= isLike(piece.array, vector.pieces.front().array) &&
        piece.array->GetNumberOfComponents() > 1;
    }
    if (isEverywhere)
    {
      return vector;
    }
  }
  return std::nullopt;
}

/// Replaces the array by a copy that may be changed.
void unshare(ArrayPiece& piece)
{
  const auto copy = vtk::TakeSmartPointer(piece.array->NewInstance());
  copy->DeepCopy(piece.array);
  piece.array = copy;
}

void maskMagnitudes(VolumeArray& magnitudes, const VolumeArray& vector, const Fills& fills)
{
  for (std::size_t index = 0; index < vector.pieces.size(); ++index)
  {
    vtkDataArray* vectors = vector.pieces[index].array;
    unshare(magnitudes.pieces[index]);
    std::vector<double> tuple(vectors->GetNumberOfComponents());
    for (vtkIdType place = 0; place < vectors->GetNumberOfTuples(); ++place)
    {
      vectors->GetTuple(place, tuple.data());
      if (std::find_first_of(tuple.begin(), tuple.end(), fills.begin(), fills.end()) != tuple.end())
      {
        magnitudes.pieces[index].array->SetComponent(place, 0, NAN);
      }
    }
  }
}

} // namespace

void inheritMissingValues(
  VolumeArray& array, vtkAlgorithm* filter, const DistributedBlocks& grids, MissingValues& missing)
{
  const std::optional<VolumeArray> vector = vectorOf(array);
  if (!vector || !grids.ranks().any(wasAdded(array, filter)))
  {
    return;
  }
  const Fills carried = fillValuesOf(*vector);
  if (array.name != vector->name + "_Magnitude" ||
    array.pieces.front().array->GetDataType() != VTK_DOUBLE)
  {
    if (!carried.empty())
    {
      unshare(array.pieces.front()); // what one piece carries counts for all
      setFillValues(array.pieces.front().array, carried);
    }
    return;
  }
  const ArrayPiece& first = vector->pieces.front();
  const Fills fills = missing.find(vector->name, carried, searchablePiecesOf(*vector),
    sourceOf(first.array, first.size)->shape(), grids.ranks());
  if (!fills.empty())
  {
    maskMagnitudes(array, *vector, fills);
  }
}

} // namespace vkern
