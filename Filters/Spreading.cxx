#include "Spreading.h"

#include "ArraySource.h"
#include "Lattice.h"
#include "MissingValues.h"
#include "ResultArrays.h"
#include "runtime/Overlaps.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkRectilinearGrid.h>
#include <vtkStructuredGrid.h>

namespace vkern
{
namespace
{

/// Whether all grids have the first one's arrays, and those can be sent.
bool haveOnlyNumbers(const Grids& grids, bool ofCells)
{
  vtkDataSetAttributes* first = attributesOf(grids.front(), ofCells);
  bool areAlike = true;
  for (vtkDataSet* grid : grids)
  {
    vtkDataSetAttributes* own = attributesOf(grid, ofCells);
    for (int index = 0; index < own->GetNumberOfArrays(); ++index)
    {
      vtkDataArray* array = own->GetArray(index);
      areAlike &= holdsNumbers(array) && array->GetName() && *array->GetName();
    }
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
  Mover(const Lattice& lattice, const Box& whole, const std::vector<Box>& pointsOfRanks)
    : lattice_(lattice)
    , whole_(whole)
  {
    for (const Box& points : pointsOfRanks)
    {
      const Box own = points.seenFrom(whole.origin);
      const Box box = lattice.isOfCells && !points.isEmpty() ? cellsOf(own, whole.size) : own;
      places_.push_back(placeOn(static_cast<int>(places_.size()), box, lattice.ranks));
    }
  }

  /// `arrayOf` gives the array of a grid that is here. The result is like `model`.
  vtkSmartPointer<vtkDataArray> moved(
    vtkDataArray* model, const std::function<vtkDataArray*(vtkDataSet*)>& arrayOf) const
  {
    const Shape shape{ scalarTypeOfVtk(model->GetDataType()), whole_.size,
      model->GetNumberOfComponents() };
    std::vector<Piece> pieces;
    for (const LatticePiece& piece : lattice_.pieces)
    {
      const auto values = piece.isHere()
        ? sourceOf(arrayOf(piece.grid), piece.all.size)
        : std::make_shared<RemoteSource>(shape.withSize(piece.all.size), rankOf(piece.grid));
      for (const Box& box : piece.owned)
      {
        pieces.push_back(
          { values, box.seenFrom(piece.all.origin), piece.all.seenFrom(whole_.origin).origin });
      }
    }
    ResultArrays result(shape, places_);
    deliver(pieces, result.places(), lattice_.ranks);
    return result.release(model->GetName() ? model->GetName() : "", model)[lattice_.ranks.own()];
  }

  /// Of the ghost arrays, what blanks entries.
  void moveAll(vtkDataSetAttributes* to) const
  {
    const bool ofCells = lattice_.isOfCells;
    vtkDataSetAttributes* first = attributesOf(lattice_.pieces.front().grid, ofCells);
    for (int index = 0; index < first->GetNumberOfArrays(); ++index)
    {
      if (vtkDataArray* model = first->GetArray(index); model != first->GetGhostArray())
      {
        const auto arrayOf = [&](vtkDataSet* grid)
        { return attributesOf(grid, ofCells)->GetArray(model->GetName()); };
        addInRolesOf(model, first, moved(model, arrayOf), to);
      }
    }
    if (lattice_.hasMarks())
    {
      vtkNew<vtkUnsignedCharArray> blanks;
      blanks->SetName(vtkDataSetAttributes::GhostArrayName());
      const auto blanksOf = [&](vtkDataSet* grid)
      {
        vtkUnsignedCharArray* ghosts = attributesOf(grid, ofCells)->GetGhostArray();
        blanks->SetNumberOfTuples(product(sizeOf(grid, ofCells)));
        for (Index place = 0; place < blanks->GetNumberOfTuples(); ++place)
        {
          blanks->SetValue(place, ghosts ? ghosts->GetValue(place) & lattice_.hiddenBits() : 0);
        }
        return blanks.Get();
      };
      to->AddArray(moved(blanks, blanksOf));
    }
  }

private:
  const Lattice& lattice_;
  Box whole_;
  std::vector<Place> places_;
};

/// Every rank knows the coordinates of all pieces.
void gatherCoordinates(const Grids& grids, int type, vtkRectilinearGrid* to)
{
  const Box own = boxOf(extentOf(to));
  vtkSmartPointer<vtkDataArray> axes[3];
  for (int axis = 0; axis < 3; ++axis)
  {
    axes[axis] = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(type));
    axes[axis]->SetNumberOfTuples(own.size[axis]);
    for (vtkDataSet* grid : grids)
    {
      auto* from = vtkRectilinearGrid::SafeDownCast(grid);
      vtkDataArray* coordinates[] = { from->GetXCoordinates(), from->GetYCoordinates(),
        from->GetZCoordinates() };
      const Box all = boxOf(extentOf(grid));
      const Box common = all.within(own);
      for (Index index = common.origin[axis]; index < common.end(axis); ++index)
      {
        axes[axis]->SetComponent(index - own.origin[axis], 0,
          coordinates[axis]->GetComponent(index - all.origin[axis], 0));
      }
    }
  }
  to->SetXCoordinates(axes[0]);
  to->SetYCoordinates(axes[1]);
  to->SetZCoordinates(axes[2]);
}

/// The widest type of any rank's points or coordinates.
int geometryTypeOf(const Grids& grids)
{
  bool isDouble = false;
  for (vtkDataSet* grid : grids.here())
  {
    auto* rectilinear = vtkRectilinearGrid::SafeDownCast(grid);
    auto* curvilinear = vtkStructuredGrid::SafeDownCast(grid);
    isDouble |= curvilinear && curvilinear->GetPoints()->GetDataType() != VTK_FLOAT;
    isDouble |= rectilinear &&
      (rectilinear->GetXCoordinates()->GetDataType() != VTK_FLOAT ||
        rectilinear->GetYCoordinates()->GetDataType() != VTK_FLOAT ||
        rectilinear->GetZCoordinates()->GetDataType() != VTK_FLOAT);
  }
  return grids.ranks().any(isDouble) ? VTK_DOUBLE : VTK_FLOAT;
}

void moveGeometry(const Grids& grids, const Mover& mover, vtkDataSet* to)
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
      points->GetData()->DeepCopy(vtkStructuredGrid::SafeDownCast(grid)->GetPoints()->GetData());
      return points->GetData();
    };
    points->SetData(mover.moved(points->GetData(), positionsOf));
    vtkStructuredGrid::SafeDownCast(to)->SetPoints(points);
  }
}

} // namespace

void spreadOverRanks(vtkDataObject* data, int ghostLayers, const Ranks& ranks)
{
  if (!ranks.areSeveral() || !extentOf(data))
  {
    return;
  }
  const Grids grids = gridsOf(data, ranks);
  if (grids.empty() || static_cast<int>(grids.size()) == ranks.count() ||
    !haveOnlyNumbers(grids, false) || !haveOnlyNumbers(grids, true))
  {
    return;
  }
  const Lattice points = latticeOf(data, grids, false);
  const Lattice cells = latticeOf(data, grids, true);
  if (!points.whole || !cells.whole)
  {
    return;
  }
  std::vector<Box> boxes(ranks.count());
  for (int rank = 0; rank < ranks.count(); ++rank)
  {
    boxes[rank] = pieceOf(*points.whole, rank, ranks.count(), ghostLayers);
  }
  const auto spread = vtk::TakeSmartPointer(vtkDataSet::SafeDownCast(data->NewInstance()));
  setExtent(spread, boxes[ranks.own()]);
  const Mover ofPoints(points, *points.whole, boxes);
  moveGeometry(grids, ofPoints, spread);
  ofPoints.moveAll(attributesOf(spread, false));
  Mover(cells, *cells.whole, boxes).moveAll(attributesOf(spread, true));
  for (const bool ofCells : { false, true })
  {
    setFillValues(attributesOf(spread, ofCells), fillValuesOf(grids, ofCells));
  }
  if (ghostLayers > 0 && !boxes[ranks.own()].isEmpty())
  {
    spread->GenerateGhostArray(asExtent(pieceOf(*points.whole, ranks.own(), ranks.count())).data());
  }
  spread->GetFieldData()->ShallowCopy(data->GetFieldData());
  data->ShallowCopy(spread);
}

} // namespace vkern
