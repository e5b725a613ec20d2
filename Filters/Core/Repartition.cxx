#include "Core/Repartition.h"

#include "Arrays/ArraySource.h"
#include "Arrays/MissingValues.h"
#include "Arrays/Promise.h"
#include "Arrays/ResultArrays.h"
#include "Grid/BlockOwnership.h"
#include "core/Overlaps.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

namespace vkern
{
namespace
{

/// Whether all grids have the first one's arrays, and those can be sent.
bool haveOnlyNumbers(const DistributedBlocks& grids, bool ofCells)
{
  vtkDataSetAttributes* first = attributesOf(grids.front(), ofCells);
  bool areAlike = true;
  for (vtkDataSet* grid : grids)
  {
    vtkDataSetAttributes* own = attributesOf(grid, ofCells);
    areAlike &= allOf(arraysIn(own),
      [](vtkAbstractArray* array) { return holdsNumbers(array) && !nameOf(array).empty(); });
    for (int index = 0; areAlike && index < first->GetNumberOfArrays(); ++index)
    {
      vtkDataArray* model = first->GetArray(index);
      areAlike &= model == first->GetGhostArray() || isLike(own->GetArray(model->GetName()), model);
    }
  }
  return !grids.ranks().any(!areAlike); // stand-ins lack the arrays without a name
}

/// Moves arrays from the pieces of a lattice to a new box on each rank.
class Mover
{
public:
  Mover(const BlockOwnership& ownership, const Box& whole, const std::vector<Box>& pointsOfRanks)
    : ownership_(ownership)
    , whole_(whole)
  {
    for (const Box& points : pointsOfRanks)
    {
      const Box own = points.relativeTo(whole.origin);
      const Box box = ownership.isOfCells && !points.isEmpty() ? cellsOf(own, whole.size) : own;
      places_.push_back(boxOnRank(static_cast<int>(places_.size()), box, ownership.ranks));
    }
  }

  /// `arrayOf` gives the array of a grid that is here. The result is like `model`.
  vtkSmartPointer<vtkDataArray> moved(
    vtkDataArray* model, const std::function<vtkDataArray*(vtkDataSet*)>& arrayOf) const
  {
    const Shape shape{ scalarTypeOfVtk(model->GetDataType()), whole_.size,
      model->GetNumberOfComponents() };
    std::vector<Piece> pieces;
    for (const OwnedPiece& piece : ownership_.pieces)
    {
      const auto values = piece.isHere()
        ? sourceOf(arrayOf(piece.grid), piece.all.size)
        : std::make_shared<RemoteSource>(shape.withSize(piece.all.size), rankOf(piece.grid));
      for (const Box& box : piece.owned)
      {
        pieces.push_back(
          { values, box.relativeTo(piece.all.origin), piece.all.relativeTo(whole_.origin).origin });
      }
    }
    ResultArrays result(shape, places_);
    deliver(pieces, result.places(), ownership_.ranks);
    return result.release(nameOf(model), model)[ownership_.ranks.rank()];
  }

  /// Of the ghost arrays, what blanks entries.
  void moveAll(vtkDataSetAttributes* to) const
  {
    const bool ofCells = ownership_.isOfCells;
    vtkDataSetAttributes* first = attributesOf(ownership_.pieces.front().grid, ofCells);
    for (vtkDataArray* model : dataArraysIn(first))
    {
      if (model != first->GetGhostArray())
      {
        const auto arrayOf = [&](vtkDataSet* grid)
        { return attributesOf(grid, ofCells)->GetArray(model->GetName()); };
        addInRolesOf(model, first, moved(model, arrayOf), to);
      }
    }
    if (ownership_.hasMarks())
    {
      vtkNew<vtkUnsignedCharArray> blanks;
      blanks->SetName(vtkDataSetAttributes::GhostArrayName());
      const auto blanksOf = [&](vtkDataSet* grid)
      {
        vtkUnsignedCharArray* ghosts = attributesOf(grid, ofCells)->GetGhostArray();
        blanks->SetNumberOfTuples(product(sizeOf(grid, ofCells)));
        for (Index place = 0; place < blanks->GetNumberOfTuples(); ++place)
        {
          blanks->SetValue(place, ghosts ? ghosts->GetValue(place) & ownership_.hiddenBits() : 0);
        }
        return blanks.Get();
      };
      to->AddArray(moved(blanks, blanksOf));
    }
  }

private:
  const BlockOwnership& ownership_;
  Box whole_;
  std::vector<RankBox> places_;
};

/// Every rank knows the coordinates of all pieces.
void gatherCoordinates(const DistributedBlocks& grids, int type, vtkRectilinearGrid* to)
{
  const Box own = boxOf(extentOf(to));
  vtkSmartPointer<vtkDataArray> axes[3];
  for (int axis = 0; axis < 3; ++axis)
  {
    axes[axis] = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
    axes[axis]->SetNumberOfTuples(own.size[axis]);
    for (vtkDataSet* grid : grids)
    {
      vtkDataArray* coordinates = geometryOf(grid)[axis];
      const Box all = boxOf(extentOf(grid));
      const Box common = all.intersection(own);
      for (Index index = common.origin[axis]; index < common.end(axis); ++index)
      {
        axes[axis]->SetComponent(
          index - own.origin[axis], 0, coordinates->GetComponent(index - all.origin[axis], 0));
      }
    }
  }
  to->SetXCoordinates(axes[0]);
  to->SetYCoordinates(axes[1]);
  to->SetZCoordinates(axes[2]);
}

/// The widest type of any rank's points or coordinates.
int geometryTypeOf(const DistributedBlocks& grids)
{
  const auto isDouble = [](vtkDataSet* grid)
  {
    return anyOf(
      geometryOf(grid), [](vtkDataArray* own) { return own->GetDataType() != VTK_FLOAT; });
  };
  return grids.ranks().any(anyOf(grids.here(), isDouble)) ? VTK_DOUBLE : VTK_FLOAT;
}

void moveGeometry(const DistributedBlocks& grids, const Mover& mover, vtkDataSet* to)
{
  const int type = geometryTypeOf(grids);
  if (auto* image = vtkImageData::SafeDownCast(to))
  {
    auto* first = vtkImageData::SafeDownCast(grids.front());
    image->SetOrigin(first->GetOrigin());
    image->SetSpacing(first->GetSpacing());
    image->SetDirectionMatrix(first->GetDirectionMatrix());
  }
  else if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(to))
  {
    gatherCoordinates(grids, type, rectilinear);
  }
  else
  {
    const auto points = vtk::TakeSmartPointer(vtkPoints::New(type));
    const auto positionsOf = [&](vtkDataSet* grid)
    {
      points->GetData()->DeepCopy(geometryOf(grid).front());
      return points->GetData();
    };
    points->SetData(mover.moved(points->GetData(), positionsOf));
    vtkStructuredGrid::SafeDownCast(to)->SetPoints(points);
  }
}

} // namespace

void repartition(vtkDataObject* data, int ghostLayers, const Ranks& ranks)
{
  if (!ranks.areSeveral() || !extentOf(data))
  {
    return;
  }
  const DistributedBlocks grids = gridsOf(data, ranks);
  const bool hasEmptyRank = static_cast<int>(grids.size()) < ranks.count();
  if (grids.empty() || (!hasEmptyRank && ghostLayers == 0) || !haveOnlyNumbers(grids, false) ||
    !haveOnlyNumbers(grids, true))
  {
    return;
  }
  const BlockOwnership points = ownershipOf(data, grids, false);
  const BlockOwnership cells = ownershipOf(data, grids, true);
  const auto hasGhostLayers = [](const OwnedPiece& piece) { return !(piece.all == piece.real); };
  if (!points.whole || !cells.whole || (!hasEmptyRank && anyOf(cells.pieces, hasGhostLayers)))
  {
    return;
  }
  const std::vector<Box> boxes = generated(ranks.count(),
    [&](int rank) { return pieceOf(*points.whole, rank, ranks.count(), ghostLayers); });
  const auto spread = vtk::TakeSmartPointer(vtkDataSet::SafeDownCast(data->NewInstance()));
  setExtent(spread, boxes[ranks.rank()]);
  const Mover ofPoints(points, *points.whole, boxes);
  moveGeometry(grids, ofPoints, spread);
  ofPoints.moveAll(attributesOf(spread, false));
  Mover(cells, *cells.whole, boxes).moveAll(attributesOf(spread, true));
  for (const bool ofCells : { false, true })
  {
    setFillValues(attributesOf(spread, ofCells), fillValuesOf(grids, ofCells));
  }
  EarlierBounds(selectArrays(grids, { kAllArrays }, { kAllArrays }), ranks).passTo(spread);
  if (ghostLayers > 0 && !boxes[ranks.rank()].isEmpty())
  {
    spread->GenerateGhostArray(
      asExtent(pieceOf(*points.whole, ranks.rank(), ranks.count())).data());
  }
  spread->GetFieldData()->ShallowCopy(data->GetFieldData());
  data->ShallowCopy(spread);
}

} // namespace vkern
