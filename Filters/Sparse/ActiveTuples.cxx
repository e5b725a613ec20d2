#include "Sparse/ActiveTuples.h"

#include "Arrays/ArraySource.h"
#include "Arrays/PlainArray.h"
#include "SparseData/SparseVolume.h"
#include "source/PieceLoop.h"
#include "sparse/Sparsify.h"

#include <vtkDataSetAttributes.h>

namespace vkern
{
namespace
{

using Parts = std::vector<ActiveVoxels>;
using Arrays = std::vector<vtkAbstractArray*>;

/// For bits, strings and variants.
vtkSmartPointer<vtkAbstractArray> joinedTuples(const Parts& parts, const Arrays& arrays)
{
  const std::vector<Index> starts = startsOf(parts);
  const auto joined = vtk::TakeSmartPointer(arrays.front()->NewInstance());
  joined->SetNumberOfComponents(arrays.front()->GetNumberOfComponents());
  joined->SetNumberOfTuples(starts.back());
  for (std::size_t part = 0; part < parts.size(); ++part)
  {
    const sparse::TopologyView active = parts[part].map.topology.view();
    const Box& domain = active.layout.domain;
    for (Index block = 0; block < active.blocks; ++block)
    {
      active.forEachVoxel(block,
        [&](const Index3& voxel, Index place)
        {
          joined->SetTuple(
            starts[part] + place, flatten(minus(voxel, domain.origin), domain.size), arrays[part]);
        });
    }
  }
  copyLabels(arrays.front(), joined);
  return joined;
}

sparse::Channel channelOf(vtkDataArray* array, const sparse::BlockMap& map, Backend backend)
{
  if (const sparse::Channel* known = array->GetName() ? map.find(array->GetName()) : nullptr)
  {
    return *known;
  }
  const auto dense = sourceOf(array, map.topology.layout.domain.size);
  return gather(
    map.topology, *dense, { "", dense->shape().type, dense->shape().components }, backend);
}

vtkSmartPointer<vtkAbstractArray> joinedNumbers(
  const Parts& parts, const Arrays& arrays, Backend backend)
{
  std::vector<sparse::Channel> channels;
  Sources rows;
  for (std::size_t part = 0; part < parts.size(); ++part)
  {
    channels.push_back(
      channelOf(vtkDataArray::SafeDownCast(arrays[part]), parts[part].map, backend));
    rows.push_back(std::make_shared<PlainSource>(channels.back().views()));
  }
  const std::vector<Index> starts = startsOf(parts);
  const Shape shape = channels.front().format.shapeOf(starts.back());
  Buffer memory = allocate(shape.bytes());
  const PlainSource all(interleaved(memory.get(), shape));
  forEachPiece(workloadsOf(rows),
    [&](std::size_t part)
    {
      const Box place = sparse::Span{ starts[part], starts[part + 1] }.box();
      rows[part]->expand({ {}, place.size }, crop(all.views(), place), Backend::Cpu);
    });
  return newPlainArray(
    vtkDataArray::SafeDownCast(arrays.front()), shape, std::move(memory), rangesOf(all));
}

Arrays arraysOf(vtkDataSet* grid, bool ofCells)
{
  vtkDataSetAttributes* attributes = attributesOf(grid, ofCells);
  Arrays arrays = arraysIn(attributes);
  eraseIf(arrays, [&](vtkAbstractArray* array) { return array == attributes->GetGhostArray(); });
  for (vtkAbstractArray* array : arrays)
  {
    requireLength(array, sizeOf(grid, ofCells), ofCells);
  }
  return arrays;
}

} // namespace

std::vector<Index> startsOf(const Parts& parts)
{
  return offsetsOf(parts, [](const ActiveVoxels& part) { return part.map.topology.voxels; });
}

void addActiveTuples(const Parts& parts, bool ofCells, Backend backend, vtkDataSetAttributes* to)
{
  const auto ofParts =
    mapped(parts, [&](const ActiveVoxels& part) { return arraysOf(part.grid, ofCells); });
  for (std::size_t index = 0; index < ofParts.front().size(); ++index)
  {
    vtkAbstractArray* model = ofParts.front()[index];
    Arrays arrays;
    for (std::size_t part = 0; part < parts.size(); ++part)
    {
      // Those without a name pair up by their places.
      vtkAbstractArray* array = model->GetName()
        ? attributesOf(parts[part].grid, ofCells)->GetAbstractArray(model->GetName())
        : index < ofParts[part].size() ? ofParts[part][index]
                                       : nullptr;
      if (array && isLike(array, model) && !array->GetName() == !model->GetName())
      {
        arrays.push_back(array);
      }
    }
    if (arrays.size() == parts.size())
    {
      addInRolesOf(model, attributesOf(parts.front().grid, ofCells),
        holdsNumbers(model) ? joinedNumbers(parts, arrays, backend) : joinedTuples(parts, arrays),
        to);
    }
  }
}

} // namespace vkern
