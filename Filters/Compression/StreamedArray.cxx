#include "Compression/StreamedArray.h"

#include "Arrays/ArraySource.h"
#include "Grid/Blanking.h"
#include "core/Error.h"
#include "core/Overlaps.h"

#include <vtkDataSetAttributes.h>

namespace vkern
{

std::vector<StreamedArray> StreamedArray::allOf(
  vtkDataSet* output, const Box& whole, const Box& piece)
{
  std::vector<StreamedArray> arrays;
  for (const Kind kind :
    { Kind::X, Kind::Y, Kind::Z, Kind::Positions, Kind::PointData, Kind::CellData })
  {
    for (std::size_t place = 0; place < arraysOf(output, kind).size(); ++place)
    {
      arrays.push_back({ output, kind, place, whole, piece });
    }
  }
  return arrays;
}

StreamedArray::StreamedArray(
  vtkDataSet* output, Kind kind, std::size_t place, const Box& whole, const Box& piece)
  : kind_(kind)
  , place_(place)
  , whole_(whole)
  , piece_(piece)
  , array_(arraysOf(output, kind)[place])
{
}

Index StreamedArray::valuesOwnedIn(const Box& real) const
{
  return product(entriesOwnedIn(real).size) * array_->GetNumberOfComponents();
}

void StreamedArray::compress(const Box& real, const Request& request, Backend backend)
{
  compressor_ = std::make_unique<zfp::SlabCompressor>(
    Shape{ scalarTypeOfVtk(array_->GetDataType()), entriesOf(whole_).size,
      array_->GetNumberOfComponents() },
    PieceExtent{ entriesOf(piece_), entriesOf(real), { entriesOwnedIn(real) } }, request, backend);
}

double StreamedArray::plainBytes() const
{
  const double size = array_->GetDataType() == VTK_BIT ? 0.125 : array_->GetDataTypeSize();
  return compressor_ ? 0
                     : realProduct(entriesOf(piece_).size) * array_->GetNumberOfComponents() * size;
}

int StreamedArray::passesLeft() const
{
  return compressor_ ? compressor_->passesLeft() : !isGathered_;
}

Box StreamedArray::pointsFor(const Box& slab) const
{
  const Box entries = entriesStartingIn(slab);
  if (passesLeft() == 0 || entries.isEmpty() || kind_ < Kind::Positions)
  {
    return passesLeft() > 0 ? slab : Box();
  }
  Box points = (compressor_ ? compressor_->boxFor(entries) : entries).movedBy(whole_.origin);
  if (kind_ == Kind::CellData && !points.isEmpty())
  {
    points.size = plus(points.size, { 1, 1, 1 });
  }
  return points.intersection(whole_);
}

void StreamedArray::add(const Box& slab, vtkDataSet* data)
{
  const Box entries = entriesStartingIn(slab);
  if (passesLeft() == 0 || entries.isEmpty() || pointsFor(slab).isEmpty())
  {
    return;
  }
  const std::vector<vtkAbstractArray*> ofKind = arraysOf(data, kind_);
  vtkAbstractArray* given = place_ < ofKind.size() ? ofKind[place_] : nullptr;
  if (!isLike(given, array_) || (kind_ >= Kind::PointData && nameOf(given) != nameOf(array_)))
  {
    throw InputError(kUnequalArrays);
  }
  const Box held = entriesOf(boxOf(extentOf(data)));
  const bool isOnCells = kind_ == Kind::CellData;
  requireLength(given, held.size, isOnCells);
  if (compressor_)
  {
    const auto flags = kind_ == Kind::Positions ? nullptr : blankingOf(data, isOnCells);
    compressor_->add(entries,
      { sourceOf(vtkDataArray::SafeDownCast(given), held.size), { {}, held.size }, held.origin,
        flags ? Blanks{ flags->Begin(), hiddenBitOf(isOnCells) } : Blanks{} });
    return;
  }
  const Box all = entriesOf(piece_);
  if (array_->GetNumberOfTuples() != product(all.size))
  {
    array_->SetNumberOfTuples(product(all.size));
  }
  for (Index row = 0; row < entries.size[1] * entries.size[2]; ++row)
  {
    const Index3 first = plus(entries.origin, { 0, row % entries.size[1], row / entries.size[1] });
    array_->InsertTuples(flatten(minus(first, all.origin), all.size), entries.size[0],
      flatten(minus(first, held.origin), held.size), given);
  }
}

void StreamedArray::endPass(const Ranks& ranks)
{
  if (compressor_)
  {
    compressor_->endPass(ranks);
    return;
  }
  array_->Modified();
  isGathered_ = true;
}

std::vector<vtkAbstractArray*> StreamedArray::arraysOf(vtkDataSet* grid, Kind kind)
{
  if (kind >= Kind::PointData)
  {
    return arraysIn(attributesOf(grid, kind == Kind::CellData));
  }
  const std::vector<vtkDataArray*> geometry = geometryOf(grid);
  const bool isAxis = kind < Kind::Positions;
  if (geometry.size() != (isAxis ? 3 : 1))
  {
    return {};
  }
  return { geometry[isAxis ? static_cast<int>(kind) : 0] };
}

Box StreamedArray::entriesOf(const Box& points) const
{
  const Box box = points.relativeTo(whole_.origin);
  if (const int axis = static_cast<int>(kind_); kind_ < Kind::Positions)
  {
    return { { box.origin[axis], 0, 0 }, { box.size[axis], 1, 1 } };
  }
  return { box.origin,
    perAxis([&](int axis)
      { return box.size[axis] - (kind_ == Kind::CellData && whole_.size[axis] > 1); }) };
}

Box StreamedArray::entriesStartingIn(const Box& points) const
{
  return kind_ == Kind::CellData ? points.relativeTo(whole_.origin).intersection(entriesOf(piece_))
                                 : entriesOf(points);
}

Box StreamedArray::entriesOwnedIn(const Box& real) const
{
  return entriesStartingIn({ real.origin,
    perAxis([&](int axis) { return real.size[axis] - (real.end(axis) < whole_.end(axis)); }) });
}

} // namespace vkern
