#include "IO/Vkh5/Vkh5Grids.h"

#include "Grid/BlockOwnership.h"
#include "IO/Vkh5/Vkh5ArrayWriting.h"
#include "IO/Vkh5/Vkh5Dataset.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkRectilinearGrid.h>
#include <vtkUnsignedCharArray.h>

#include <set>

namespace vkern::vkh5
{
namespace
{

/// The points or the cells of a grid, and this rank's pieces of them.
struct Lattice
{
  /// `arrayOf` takes a piece's grid. With an axis, the array has only that one.
  template <class ArrayOf>
  ArrayInPieces array(std::string link, ArrayOf arrayOf, std::optional<int> axis = {}) const
  {
    const auto inArray = [&](const Box& box)
    {
      const Box moved = box.relativeTo(whole.origin);
      return axis ? Box{ { moved.origin[*axis], 0, 0 }, { moved.size[*axis], 1, 1 } } : moved;
    };
    return { std::move(link), inArray(whole).size,
      mapped(own, [&](const OwnedPiece& piece)
        { return ArrayPiece{ arrayOf(piece.grid), inArray(piece.all), inArray(piece.real) }; }),
      ranks };
  }

  Box whole;
  std::vector<OwnedPiece> own;
  Ranks ranks{};
};

/// An array without a name, or with that of an earlier one, gets its number.
std::string linkFor(vtkAbstractArray* array, Object& group)
{
  const std::string link = linkNameOf(nameOf(array));
  return link.empty() || group.child(link) ? "%" + std::to_string(group.children.size()) + "%"
                                           : link;
}

/// Adds an array that VTKHDF has as a dataset with those axes.
void addShown(Object& parent, const std::string& link, Object array, const Axes& axes)
{
  array.chunked.axes = axes;
  array.hasFacade = !array.isDataset() && product(array.chunked.shape.size) > 0;
  parent.add(link, std::move(array));
}

void addGeometry(Object& node, vtkDataSet* model, const Lattice& points, const Writing& writing)
{
  const auto whole = asExtent(points.whole);
  node.set("WholeExtent", std::vector(whole.begin(), whole.end()));
  if (auto* image = vtkImageData::SafeDownCast(model))
  {
    const double* direction = image->GetDirectionMatrix()->GetData();
    node.set("Spacing", std::vector<double>(image->GetSpacing(), image->GetSpacing() + 3));
    node.set("Direction", std::vector<double>(direction, direction + 9));
    return;
  }
  const Index3& size = points.whole.size;
  node.set("Dimensions", std::vector<int>(size.begin(), size.end()));
  const bool isRectilinear = vtkRectilinearGrid::SafeDownCast(model) != nullptr;
  for (int axis = 0; !points.whole.isEmpty() && axis < (isRectilinear ? 3 : 1); ++axis)
  {
    const std::string link = isRectilinear ? "XYZ"[axis] + std::string("Coordinates") : "Points";
    const auto arrayOf = [&](vtkDataSet* grid)
    {
      const std::vector<vtkDataArray*> geometry = geometryOf(grid);
      const Index3 own = sizeOf(grid, false);
      if (geometry.empty() || !geometry[axis] ||
        geometry[axis]->GetNumberOfTuples() != (isRectilinear ? own[axis] : product(own)))
      {
        throw InputError("a grid's " + link + " do not match its extent");
      }
      return geometry[axis];
    };
    addShown(node, link,
      writeArray(points.array(link, arrayOf, isRectilinear ? std::optional(axis) : std::nullopt),
        writing.plan, writing.isStep),
      { true, !isRectilinear, !isRectilinear });
  }
}

/// Adds the `arrays` of the grid `model`. `counterpart` returns the same array of a piece.
void addArrays(Object& node, vtkDataSet* model, const std::vector<vtkAbstractArray*>& arrays,
  bool ofCells, const Lattice& lattice, const Axes& axes, Plan& plan,
  const std::function<vtkSmartPointer<vtkAbstractArray>(vtkDataSet*, vtkAbstractArray*)>&
    counterpart)
{
  if (arrays.empty())
  {
    return;
  }
  Object& group = node.add(kAttributeGroups[ofCells], {});
  for (vtkAbstractArray* array : arrays)
  {
    const std::string link = linkFor(array, group);
    const auto arrayOf = [&](vtkDataSet* grid)
    {
      const vtkSmartPointer<vtkAbstractArray> own = counterpart(grid, array);
      requireLength(own, sizeOf(grid, ofCells), ofCells);
      return own;
    };
    addShown(group, link, writeArray(lattice.array(link, arrayOf), plan), axes);
    for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
    {
      if (attributesOf(model, ofCells)->GetAbstractAttribute(role) == array)
      {
        group.set(vtkDataSetAttributes::GetAttributeTypeAsString(role), link);
      }
    }
  }
}

/// Leaves out the ghost array.
std::set<std::tuple<std::string, int, int>> kindsOfArrays(vtkDataSet* grid, bool ofCells)
{
  std::set<std::tuple<std::string, int, int>> kinds;
  vtkDataSetAttributes* attributes = attributesOf(grid, ofCells);
  for (vtkAbstractArray* array : arraysIn(attributes))
  {
    if (!array->GetName())
    {
      throw InputError("an array has no name, by which the pieces of its grid could be matched");
    }
    if (array != attributes->GetGhostArray())
    {
      kinds.emplace(array->GetName(), array->GetDataType(), array->GetNumberOfComponents());
    }
  }
  return kinds;
}

vtkSmartPointer<vtkAbstractArray> newGhostArray(Index count)
{
  vtkNew<vtkUnsignedCharArray> flags;
  flags->SetName(vtkDataSetAttributes::GhostArrayName());
  flags->SetNumberOfValues(count);
  flags->FillValue(0);
  return flags.Get();
}

} // namespace

Object writeGrid(vtkDataSet* grid, const Writing& writing)
{
  const auto latticeOf = [&](const Box& all) { return Lattice{ all, { { { all, all }, grid } } }; };
  const Box points = boxOf(extentOf(grid));
  Object node;
  node.merging = points.isEmpty() ? Merging::GivingWay : Merging::ByLink;
  addGeometry(node, grid, latticeOf(points), writing);
  if (auto* image = vtkImageData::SafeDownCast(grid))
  {
    node.set("Origin", std::vector<double>(image->GetOrigin(), image->GetOrigin() + 3));
  }
  for (int ofCells = 0; ofCells < 2 && !points.isEmpty(); ++ofCells)
  {
    addArrays(node, grid, arraysIn(attributesOf(grid, ofCells == 1)), ofCells == 1,
      latticeOf({ {}, sizeOf(grid, ofCells == 1) }), longAxesOf(points.size), writing.plan,
      [](vtkDataSet* /*grid*/, vtkAbstractArray* array) { return array; });
  }
  return node;
}

std::optional<Object> writeJoinedGrid(const DistributedBlocks& pieces, const Writing& writing)
{
  vtkDataSet* model = pieces.front();
  const BlockOwnership ownerships[] = { ownershipOf(model, pieces, false),
    ownershipOf(model, pieces, true) };
  const auto isLikeModel = [&](vtkDataSet* grid)
  {
    return grid->GetDataObjectType() == model->GetDataObjectType() &&
      kindsOfArrays(grid, false) == kindsOfArrays(model, false) &&
      kindsOfArrays(grid, true) == kindsOfArrays(model, true);
  };
  if (!allOf(pieces, isLikeModel) || !ownerships[0].whole ||
    (!ownerships[1].whole && !kindsOfArrays(model, true).empty()))
  {
    return std::nullopt;
  }
  const auto latticeOf = [&](const BlockOwnership& ownership)
  {
    return Lattice{ ownership.whole.value_or(Box()),
      filtered(ownership.pieces, &OwnedPiece::isHere), pieces.ranks() };
  };
  const Lattice points = latticeOf(ownerships[0]);
  Object node;
  addGeometry(node, model, points, writing);
  if (auto* image = vtkImageData::SafeDownCast(model))
  {
    const Index3 zero = minus(boxOf(image->GetExtent()).origin, ownerships[0].pieces[0].all.origin);
    std::vector<double> origin(3);
    image->TransformIndexToPhysicalPoint(static_cast<int>(zero[0]), static_cast<int>(zero[1]),
      static_cast<int>(zero[2]), origin.data());
    node.set("Origin", origin);
  }
  for (const BlockOwnership& ownership : ownerships)
  {
    // Ghost layers are left out. A ghost array stays only if it says more than where they are.
    const bool ofCells = ownership.isOfCells;
    const auto ghostsOf = [&](vtkDataSet* grid) -> vtkAbstractArray*
    { return attributesOf(grid, ofCells)->GetGhostArray(); };
    const bool needsGhosts = ownership.hasMarks() && ownership.whole && anyOf(pieces, ghostsOf);
    const vtkSmartPointer<vtkAbstractArray> noGhosts = newGhostArray(0);
    std::vector<vtkAbstractArray*> arrays = arraysIn(attributesOf(model, ofCells));
    eraseIf(
      arrays, [&](vtkAbstractArray* array) { return !needsGhosts && array == ghostsOf(model); });
    arrays.insert(arrays.end(), needsGhosts && !ghostsOf(model), noGhosts);
    addArrays(node, model, arrays, ofCells, latticeOf(ownership), longAxesOf(points.whole.size),
      writing.plan,
      [&](vtkDataSet* grid, vtkAbstractArray* array)
      {
        vtkAbstractArray* own = attributesOf(grid, ofCells)->GetAbstractArray(array->GetName());
        return own ? vtkSmartPointer(own) : newGhostArray(product(sizeOf(grid, ofCells)));
      });
  }
  return node;
}

void addFieldData(Object& node, vtkFieldData* arrays, const Writing& writing)
{
  if (!arrays || arrays->GetNumberOfArrays() == 0)
  {
    return;
  }
  Object& group = node.add(kAttributeGroups[vtkDataObject::FIELD], {});
  group.merging = Merging::First;
  for (vtkAbstractArray* array : arraysIn(arrays))
  {
    const std::string link = linkFor(array, group);
    const Index3 row{ array->GetNumberOfTuples(), 1, 1 };
    group.add(
      link, writeArray({ link, row, { { array, { {}, row } } } }, writing.plan, writing.isStep));
  }
}

} // namespace vkern::vkh5
