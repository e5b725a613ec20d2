#include "Viewing/Lattice.h"

#include "Arrays/ArraySource.h"
#include "Arrays/DeviceCache.h"
#include "Grid/Blanking.h"
#include "Grid/GridPoints.h"
#include "Grid/SharedFacePoints.h"
#include "source/Conversion.h"

#include <vtkDataSetAttributes.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>

namespace vkern
{
namespace
{

vtkSmartPointer<vtkDataArray> coarseCoordinates(
  const std::vector<double>& fine, const downsample::Request& request, const Box& box, int axis)
{
  const downsample::CubeRow& row = request.cubes[axis];
  const auto coarse = vtkSmartPointer<vtkDoubleArray>::New();
  for (Index cube = box.origin[axis]; cube < box.end(axis); ++cube)
  {
    const Index first = std::min(row.startOf(cube), row.length - 1);
    const Index count = request.operation ? row.startOf(cube + 1) - first : 1;
    coarse->InsertNextValue(
      std::accumulate(&fine[first], &fine[first] + count, 0.0) / static_cast<double>(count));
  }
  return coarse;
}

/// Returns a source that has the same byte at each of the piece's entries.
std::shared_ptr<const Source> repeated(const std::uint8_t* byte, const OwnedPiece& piece)
{
  if (!piece.isHere())
  {
    return std::make_shared<RemoteSource>(
      Shape{ ScalarType::UInt8, piece.all.size }, rankOf(piece.grid));
  }
  return std::make_shared<PlainSource>(
    Components{ { const_cast<std::uint8_t*>(byte), ScalarType::UInt8, piece.all.size } });
}

} // namespace

Lattice::Lattice(vtkDataObject* data, const DistributedBlocks& grids)
  : grids_(grids)
  , points_(ownershipOf(data, grids, false))
  , cells_(ownershipOf(data, grids, true))
{
  for (int axis = 0; axis < 3 && isTiled(false) && grids.front()->IsA("vtkRectilinearGrid"); ++axis)
  {
    coordinates_[axis].resize(size(false)[axis]);
    for (std::size_t grid = 0; grid < grids.size(); ++grid)
    {
      const Box all = pointsOf(grid);
      const Index end = std::min(all.end(axis), size(false)[axis]);
      for (Index place = std::max<Index>(all.origin[axis], 0); place < end; ++place)
      {
        Index3 position = boxOf(extentOf(grids[grid])).origin;
        position[axis] += place - all.origin[axis];
        coordinates_[axis][place] = pointOf(grids[grid], position)[axis];
      }
    }
  }
}

Box Lattice::pointsOf(std::size_t grid) const
{
  return points_.pieces[grid].all.relativeTo(points_.whole.value_or(Box()).origin);
}

Box Lattice::cellsOf(std::size_t grid) const
{
  const BlockOwnership& own = ownership(isTiled(true));
  const OwnedPiece& piece = own.pieces[grid];
  Box cells = piece.real.relativeTo(own.whole.value_or(Box()).origin);
  const auto ownsAll = [](const OwnedPiece& other)
  { return other.owned == std::vector{ other.real }; };
  if (!own.isOfCells && !allOf(own.pieces, ownsAll)) // The next grid has the last points too.
  {
    cells.size = perAxis([&](int axis) { return std::max<Index>(cells.size[axis] - 1, 1); });
  }
  return piece.owned.empty() ? Box() : cells;
}

reduce::Volume Lattice::volumeOf(bool ofCells, std::uint8_t blankBits, const Sources& ofGrids) const
{
  const BlockOwnership& own = ownership(ofCells);
  const Box whole = own.whole.value_or(Box());
  reduce::Volume volume{ whole.size, {}, {}, own.ranks };
  for (std::size_t grid = 0; grid < grids_.size(); ++grid)
  {
    const OwnedPiece& piece = own.pieces[grid];
    const Blanks blanks{ piece.ghosts && blankBits ? piece.ghosts->Begin() : nullptr, blankBits };
    for (const Box& owned : piece.owned)
    {
      volume.pieces.push_back({ ofGrids[grid], owned.relativeTo(piece.all.origin),
        minus(piece.all.origin, whole.origin), blanks });
    }
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    volume.spacing[axis] = { true, whole.size[axis] };
  }
  return volume;
}

reduce::Volume Lattice::volumeOf(const VolumeArray& array, Backend backend) const
{
  return volumeOf(array.isOnCells, ownership(array.isOnCells).hiddenBits(),
    mapped(array.pieces,
      [&](const ArrayPiece& piece) { return sourceFor(backend, piece.array, piece.size); }));
}

reduce::Volume Lattice::ones(bool ofCells) const
{
  static constexpr std::uint8_t kOne = 1;
  return volumeOf(ofCells, ownership(ofCells).hiddenBits(),
    mapped(ownership(ofCells).pieces, [](const OwnedPiece& own) { return repeated(&kOne, own); }));
}

Sources Lattice::flags(bool ofCells) const
{
  return mapped(ownership(ofCells).pieces,
    [](const OwnedPiece& own)
    {
      static constexpr std::uint8_t kZero = 0;
      return own.ghosts ? sourceOf(own.ghosts, own.all.size) : repeated(&kZero, own);
    });
}

std::shared_ptr<const Source> Lattice::pointArrayOf(vtkDataSet* grid)
{
  const GridPoints checked(grid); // It throws unless the grid has all its points.
  const auto points = sourceOf(geometryOf(grid).front(), sizeOf(grid, false));
  return isFloating(points->shape().type) ? points : converted(points, ScalarType::Float64);
}

Sources Lattice::pointArrays() const
{
  const auto isWide = [](vtkDataSet* grid)
  { return pointArrayOf(grid)->shape().type == ScalarType::Float64; };
  const ScalarType type =
    grids_.ranks().any(anyOf(grids_.here(), isWide)) ? ScalarType::Float64 : ScalarType::Float32;
  return mapped(grids_,
    [&](vtkDataSet* grid) -> std::shared_ptr<const Source>
    {
      if (const int rank = rankOf(grid); rank != kHere)
      {
        return std::make_shared<RemoteSource>(Shape{ type, sizeOf(grid, false), 3 }, rank);
      }
      return converted(pointArrayOf(grid), type);
    });
}

reduce::Volume Lattice::positions() const
{
  return volumeOf(false, 0, pointArrays());
}

vtkSmartPointer<vtkDataSet> Lattice::coarseGrid(
  const downsample::Request& request, const Box& box) const
{
  auto grid = vtk::TakeSmartPointer(grids_.front()->NewInstance());
  setExtent(grid, box);
  if (auto* image = vtkImageData::SafeDownCast(grid))
  {
    auto* first = vtkImageData::SafeDownCast(grids_.front());
    const Index3 corner = minus(boxOf(first->GetExtent()).origin, pointsOf(0).origin);
    const auto indexOn = [&](int axis)
    {
      const Index side = request.operation ? request.cubes[axis].factor : 1;
      return static_cast<double>(corner[axis]) + static_cast<double>(side - 1) / 2;
    };
    const auto spacingOn = [&](int axis)
    { return first->GetSpacing()[axis] * static_cast<double>(request.cubes[axis].factor); };
    double origin[3];
    first->TransformContinuousIndexToPhysicalPoint(perAxis(indexOn).data(), origin);
    image->SetOrigin(origin);
    image->SetSpacing(perAxis(spacingOn).data());
    image->SetDirectionMatrix(first->GetDirectionMatrix()->GetData());
  }
  else if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(grid))
  {
    rectilinear->SetXCoordinates(coarseCoordinates(coordinates_[0], request, box, 0));
    rectilinear->SetYCoordinates(coarseCoordinates(coordinates_[1], request, box, 1));
    rectilinear->SetZCoordinates(coarseCoordinates(coordinates_[2], request, box, 2));
  }
  return grid;
}

void addBlanking(vtkDataSet* grid, bool ofCells, vtkDataArray* hasValue)
{
  auto* flags = vtkUnsignedCharArray::SafeDownCast(hasValue);
  std::transform(flags->Begin(), flags->End(), flags->Begin(),
    [hidden = hiddenBitOf(ofCells)](std::uint8_t isKept) { return isKept ? 0 : hidden; });
  flags->SetName(vtkDataSetAttributes::GhostArrayName());
  flags->Modified();
  attributesOf(grid, ofCells)->AddArray(flags);
}

} // namespace vkern
