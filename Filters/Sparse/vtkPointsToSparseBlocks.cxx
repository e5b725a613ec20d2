#include "Sparse/vtkPointsToSparseBlocks.h"

#include "Arrays/ArraySelection.h"
#include "Arrays/MissingValues.h"
#include "Arrays/ResultGaps.h"
#include "Sparse/PointCloud.h"
#include "Sparse/SparseProperties.h"
#include "SparseData/BlockMesh.h"
#include "SparseData/SparseInput.h"
#include "SparseData/SparseVolume.h"
#include "core/Overlaps.h"
#include "source/Resident.h"
#include "sparse/ChannelValues.h"
#include "sparse/PointRouting.h"

#include <vtkCellData.h>
#include <vtkImageData.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkUnstructuredGrid.h>

#include <cmath>

using namespace vkern;

namespace
{

constexpr const char* kCount = "Count";

/// Only floats can say that a voxel is missing, so integers that are not summed become doubles.
sparse::Format binnedFormatOf(sparse::Format format, sparse::Operation operation)
{
  const bool sums = operation == sparse::Operation::Sum;
  format.name = format.name == kCount ? "InputCount" : format.name;
  format.type =
    sums || isFloating(format.type) ? resultTypeOf(format.type, operation) : ScalarType::Float64;
  format.background = sparse::tupleOf(sums ? 0 : NAN, format.type, format.components);
  return format;
}

sparse::Points pointsOf(
  const sparse::Channel& positions, const Storage<std::uint8_t>& isLeftOut, double voxelSize)
{
  return { positions.views(), { voxelSize, voxelSize, voxelSize },
    { isLeftOut.count() > 0 ? isLeftOut.data() : nullptr, UINT8_MAX }, true };
}

bool isFree(const double bounds[6], Index axis)
{
  return bounds[2 * axis] == 0 && bounds[2 * axis + 1] == -1;
}

/// Returns the voxels of the bounds on each axis, or those of the points on an axis that is free.
Box domainFor(const sparse::Points& points, const double bounds[6], const Ranks& ranks)
{
  std::optional<Box> ofPoints;
  Box domain;
  for (int axis = 0; axis < 3; ++axis)
  {
    double ends[] = { bounds[2 * axis], bounds[2 * axis + 1] };
    const bool followsPoints = isFree(bounds, axis);
    if (!followsPoints && !(ends[0] <= ends[1] && std::isfinite(ends[0]) && std::isfinite(ends[1])))
    {
      throw InputError(
        "Bounds must be a lower and an upper finite number for each axis, or 0 and -1.");
    }
    const View end = interleaved(ends, { ScalarType::Float64, { 2, 1, 1 } }).front();
    ofPoints = followsPoints && !ofPoints ? boundsOf(ranks.allGather(domainOf(points))) : ofPoints;
    const Box box =
      followsPoints ? *ofPoints : sparse::domainOf({ { end, end, end }, points.voxelSize });
    domain.origin[axis] = box.origin[axis];
    domain.size[axis] = box.size[axis];
  }
  requireDomain(domain, "Make VoxelSize larger, or narrow the Bounds.");
  return domain;
}

/// Returns the image whose cells are the voxels of the domain.
vtkSmartPointer<vtkImageData> imageOf(const Box& domain, double voxelSize)
{
  const auto image = vtkSmartPointer<vtkImageData>::New();
  image->SetSpacing(voxelSize, voxelSize, voxelSize);
  setExtent(image, domain.isEmpty() ? Box() : Box{ domain.origin, plus(domain.size, { 1, 1, 1 }) });
  return image;
}

sparse::BlockMap binIn(Space space, const PointCloud& cloud, double voxelSize,
  sparse::Operation operation, const sparse::BlockLayout& layout)
{
  const sparse::Channel positions{ cloud.positions.format, cloud.positions.values.in(space) };
  const Storage<std::uint8_t> isLeftOut = cloud.isLeftOut.in(space);
  std::vector<sparse::Channel> arrays = cloud.arrays;
  std::vector<sparse::Attribute> attributes;
  for (sparse::Channel& array : arrays)
  {
    array.values = array.values.in(space);
    attributes.push_back({ array.views(), binnedFormatOf(array.format, operation) });
  }
  return bin(pointsOf(positions, isLeftOut, voxelSize), attributes, operation, layout, kCount)
    .in(Space::Host);
}

/// Returns the fill values of the binned arrays. A voxel whose points are all missing keeps the
/// last one's value, which the sum or mean of another voxel may equal. Collective.
FillsByName markMissingVoxels(const sparse::BlockMap& map, const PointCloud& cloud,
  sparse::Operation operation, const std::function<sparse::BlockMap()>& binMinima,
  const Ranks& ranks)
{
  const bool sums = operation == sparse::Operation::Sum;
  FillsByName found;
  std::optional<sparse::BlockMap> minima;
  for (const sparse::Channel& array : cloud.arrays)
  {
    const std::string name = binnedFormatOf(array.format, operation).name;
    Fills& fills = found[name] = array.format.fills;
    if (fills.empty() || (!sums && operation != sparse::Operation::Mean))
    {
      continue;
    }
    const sparse::Channel& binned = *map.find(name);
    const auto flags = sparse::Channel::allocate(
      { "", ScalarType::UInt8, binned.format.components }, Space::Host, map.topology.voxels);
    const Components isGap = flags.views();
    const auto findFillsIn = [&](const Components& values)
    {
      bool hasAny = false;
      for (std::size_t component = 0; component < values.size(); ++component)
      {
        hasAny |= findFills(values[component], fills, isGap[component]);
      }
      return hasAny;
    };
    if (findFillsIn(binned.views()))
    {
      // A minimum is one of its voxel's values, so it is a fill value only if all of them are.
      minima = minima ? minima : binMinima();
      findFillsIn(minima->find(name)->views());
    }
    const bool isBackground = sums && std::count(fills.begin(), fills.end(), 0) > 0;
    fills = markGapsApart(binned.views(), isGap, binned.format.type, fills, ranks, isBackground);
  }
  return found;
}

} // namespace

vtkStandardNewMacro(vtkPointsToSparseBlocks);

vtkPointsToSparseBlocks::vtkPointsToSparseBlocks()
  : PointArrays{ kAllArrays }
{
  this->SetOutputTypes({ "vtkUnstructuredGrid" });
  this->Boxes = BoxesAre::Mesh;
}

int vtkPointsToSparseBlocks::RequestInformation(
  vtkInformation* /*request*/, vtkInformationVector** /*inputs*/, vtkInformationVector* outputs)
{
  vtkSmartPointer<vtkImageData> outline;
  if (this->VoxelSize > 0 && !isFree(this->Bounds, 0) && !isFree(this->Bounds, 1) &&
    !isFree(this->Bounds, 2))
  {
    const sparse::Points none{ {}, { this->VoxelSize, this->VoxelSize, this->VoxelSize } };
    // Run() reports a wrong property.
    problemOf([&] { outline = imageOf(domainFor(none, this->Bounds, {}), this->VoxelSize); });
  }
  announceBoxes(outputs->GetInformationObject(0), outline);
  return 1;
}

void vtkPointsToSparseBlocks::Run(vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  const Ranks ranks = this->GetRanks();
  const sparse::Operation operation = operationOf(this->Operation);
  const vkern::Backend backend = this->GetUsableBackend();
  const vkern::Progress progress = this->GetProgressReporter();
  checked("VoxelSize", this->VoxelSize, this->VoxelSize > 0 && std::isfinite(this->VoxelSize),
    "a finite number above 0");
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  if (!input->IsA("vtkDataSet") && !input->IsA("vtkCompositeDataSet"))
  {
    throw InputError(std::string("The input is a ") + input->GetClassName() +
      ", which has no points. Apply Table To Points first.");
  }
  const bool needsOrder = ranks.areSeveral() && operation == sparse::Operation::Last;
  PointCloud cloud = pointCloudOf(input, this->PointArrays, needsOrder, ranks);
  Box domain =
    domainFor(pointsOf(cloud.positions, cloud.isLeftOut, this->VoxelSize), this->Bounds, ranks);
  std::vector<sparse::Channel*> rows{ &cloud.positions };
  for (sparse::Channel& array : cloud.arrays)
  {
    rows.push_back(&array);
    const Blanks leftOut = pointsOf(cloud.positions, cloud.isLeftOut, this->VoxelSize).blanks;
    array.format.fills =
      this->GetMissingValues().find(array.format.name, cloud.carriedFills[array.format.name],
        { searchable(std::make_shared<PlainSource>(array.views()), leftOut) },
        array.format.shapeOf(0), ranks);
  }
  if (ranks.areSeveral() && !domain.isEmpty())
  {
    const bool hasOrder = needsOrder && cloud.order.format.type == ScalarType::Int64;
    rows.insert(rows.end(), hasOrder ? 1 : 0, &cloud.order);
    domain = routePoints(pointsOf(cloud.positions, cloud.isLeftOut, this->VoxelSize),
      { domain, this->BlockSize }, rows, hasOrder, ranks);
    cloud.isLeftOut = {};
  }
  const sparse::BlockLayout layout(domain, this->BlockSize);
  const Index bytes = sumOf(rows, [](const sparse::Channel* row) { return row->values.bytes(); });
  const auto binAll = [&]
  {
    sparse::BlockMap binned;
    runInSpace(backend, sparse::mapWorkload(bytes, sparse::kBinnedBytesPerCoreSecond),
      partOf(progress, 1, 2, 4),
      [&](Space space) { binned = binIn(space, cloud, this->VoxelSize, operation, layout); });
    return binned;
  };
  const sparse::BlockMap map = operation == sparse::Operation::Sum
    ? sumWithoutOverflow(cloud.arrays, binAll, ranks)
    : binAll();
  const FillsByName fills = markMissingVoxels(
    map, cloud, operation, [&]
    { return binIn(Space::Host, cloud, this->VoxelSize, sparse::Operation::Min, layout); }, ranks);
  vtkNew<vtkDataSetAttributes> originals;
  for (vtkDataArray* original : std::exchange(cloud, {}).originals)
  {
    if (original->GetName() != std::string(kCount))
    {
      originals->AddArray(original);
    }
  }

  if (!progress(0.75))
  {
    throw Aborted();
  }
  const vtkSmartPointer<vtkImageData> image = imageOf(domain, this->VoxelSize);
  image->GetFieldData()->ShallowCopy(input->GetFieldData());
  if (!domain.isEmpty())
  {
    addChannels(map, image->GetCellData(), originals, backend);
    setFillValues(image->GetCellData(), fills);
    image->GetCellData()->SetActiveScalars(kCount);
  }
  fillBoxes(image, vtkUnstructuredGrid::GetData(outputs), backend, ranks);
}
