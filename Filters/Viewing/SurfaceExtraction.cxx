#include "Viewing/SurfaceExtraction.h"

#include "Arrays/ArraySource.h"
#include "Arrays/PlainArray.h"
#include "Viewing/CaseTables.h"

#include <vtkCellArray.h>
#include <vtkCellData.h>
#include <vtkPointData.h>
#include <vtkPolyData.h>

namespace vkern
{
namespace
{

vtkSmartPointer<vtkDataArray> vtkArrayOf(
  contour::MeshArray& array, const std::string& name, vtkDataArray* like = nullptr)
{
  const auto made =
    newPlainArray(vtkTypeOf(array.shape.type, like), array.shape, std::move(array.memory));
  made->SetName(name.c_str());
  setMeasured(made, std::move(array.ranges));
  return made;
}

template <class Array>
vtkSmartPointer<Array> idsOf(contour::MeshArray& ids)
{
  const auto made = vtkSmartPointer<Array>::New();
  made->SetVoidArray(
    ids.memory.release(), ids.shape.size[0], 0, vtkAbstractArray::VTK_DATA_ARRAY_FREE);
  return made;
}

vtkSmartPointer<vtkCellArray> vtkCellsOf(contour::MeshCells& cells)
{
  const auto made = vtkSmartPointer<vtkCellArray>::New();
  const auto setAs = [&](auto* type)
  {
    using Array = std::remove_pointer_t<decltype(type)>;
    made->SetData(idsOf<Array>(cells.offsets).Get(), idsOf<Array>(cells.connectivity).Get());
  };
  cells.offsets.shape.type == ScalarType::Int32 ? setAs(static_cast<vtkTypeInt32Array*>(nullptr))
                                                : setAs(static_cast<vtkTypeInt64Array*>(nullptr));
  return made;
}

} // namespace

SurfaceExtraction::Operand::Operand(
  VolumeArray values, const MissingValues& missing, const Ranks& ranks)
  : array(std::move(values))
  , finder(
      missing.asked, missing.carriedBy(array),
      sourceOf(array.pieces.front().array, array.pieces.front().size)->shape(),
      [this] { return searchablePiecesOf(array); }, ranks)
  , rule{ finder.fills(), missing.asked.findsSentinels }
{
}

SurfaceExtraction::SurfaceExtraction(vtkDataObject* data, const Job& job, MissingValues& missing,
  const std::optional<VolumeArray>& scalars, bool hasNormals)
  : job_(&job)
  , missing_(&missing)
  , scalars_(scalars)
  , isDual_(scalars && scalars->isOnCells)
  , grids_(data, job.grids,
      { isDual_ || anyOf(job.arrays, &VolumeArray::isOnCells), hasNormals, isDual_ })
  , request_{ caseTableFor, grids_.positionType }
{
  const auto isSolid = [](const contour::Grid& grid) { return dimsOf(grid.size) == 3; };
  request_.hasNormals = hasNormals && !job.ranks().any(!allOf(grids_.grids, isSolid));
  for (const VolumeArray& array : job.arrays)
  {
    const std::vector<contour::Array> ofGrids = read(array);
    for (std::size_t index = 0; index < ofGrids.size(); ++index)
    {
      contour::Grid& grid = grids_.grids[index];
      (array.isOnCells == isDual_ ? grid.pointArrays : grid.cellArrays).push_back(ofGrids[index]);
    }
  }
}

std::vector<contour::Array> SurfaceExtraction::read(const VolumeArray& array, bool staysOnGpu)
{
  contour::MissingRule* rule = &operands_.emplace_back(array, *missing_, job_->ranks()).rule;
  return mapped(grids_.readersOf(array, staysOnGpu),
    [&](const BoxReader& reader) { return contour::Array{ reader, rule }; });
}

void SurfaceExtraction::slice(
  const contour::Double3& origin, const contour::Double3& normal, vtkPolyData* output)
{
  std::vector<contour::Field> fields = mapped(
    grids_.grids, [&](const contour::Grid& grid) { return contour::Field(grid, origin, normal); });
  const Interval here = combined(
    mapped(fields, [](const contour::Field& own) { return own.rangeIn({ {}, own.grid().size }); }));
  const Interval everywhere = combined(job_->ranks().allGather(here));
  for (contour::Field& field : fields)
  {
    field.cutAtFace(everywhere);
  }
  extract(fields, job_->progress, output);
}

void SurfaceExtraction::contour(const std::vector<double>& isovalues, vtkPolyData* output)
{
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): Only a slice has no scalars.
  const VolumeArray& array = scalars_.value();
  // Auto measures a plain array on the host, and sends the GPU only the blocks that matter.
  const std::vector<contour::Array> scalars =
    read(array, job_->backend == Backend::Gpu && job_->grids.size() == 1);
  const auto count = static_cast<Index>(scalars.size());
  std::deque<BoxRanges> ranges;
  std::vector<contour::Field> fields;
  for (Index grid = 0; grid < count && !isovalues.empty(); ++grid)
  {
    ranges.emplace_back(scalars[grid].values.pieces(), 0)
      .measure(job_->backend, partOf(job_->progress, grid, 1, 4 * count));
    for (const double isovalue : isovalues)
    {
      fields.emplace_back(grids_.grids[grid], scalars[grid], ranges.back(), isovalue);
    }
  }
  const bool isFloat = operands_.back().array.pieces.front().array->GetDataType() == VTK_FLOAT;
  request_.isovalueType = isFloat ? ScalarType::Float32 : ScalarType::Float64;
  extract(fields, partOf(job_->progress, 1, 3, 4), output);
}

void SurfaceExtraction::extract(
  const std::vector<contour::Field>& fields, const Progress& progress, vtkPolyData* output)
{
  contour::Mesh mesh;
  do
  {
    mesh = {};
    mesh = fields.empty() ? contour::Mesh()
                          : contour::extract(fields, request_, job_->backend, progress);
  } while (findSentinels());
  for (const Operand& operand : operands_)
  {
    missing_->noteSkipped(operand.array.name, operand.rule.fills);
  }
  if (fields.empty())
  {
    return;
  }
  vtkNew<vtkPoints> points;
  const ValueRanges bounds = mesh.positions.ranges;
  points->SetData(vtkArrayOf(mesh.positions, "Points"));
  setMeasured(points->GetData(), bounds); // SetData() has modified the array.
  output->SetPoints(points);
  output->SetVerts(vtkCellsOf(mesh.cells[0]));
  output->SetLines(vtkCellsOf(mesh.cells[1]));
  output->SetPolys(vtkCellsOf(mesh.cells[2]));
  addArrays(mesh, output);
}

/// Searches the arrays in which the kernels met a suspect, and returns whether any had sentinels.
bool SurfaceExtraction::findSentinels()
{
  bool hasNew = false;
  for (Operand& operand : operands_)
  {
    hasNew |= job_->ranks().any(operand.rule.sawSentinel) && operand.finder.search();
    operand.rule.fills = operand.finder.fills();
  }
  return hasNew;
}

void SurfaceExtraction::addArrays(contour::Mesh& mesh, vtkPolyData* output) const
{
  std::array next{ mesh.pointArrays.begin(), mesh.cellArrays.begin() };
  for (std::size_t index = 0; index < job_->arrays.size(); ++index)
  {
    const VolumeArray& input = operands_[index].array;
    const ArrayPiece& model = input.pieces.front();
    const bool isOnCells = input.isOnCells != isDual_;
    const auto array = vtkArrayOf(*next[isOnCells]++, input.name, model.array);
    array->CopyComponentNames(model.array);
    setFillValues(array, operands_[index].rule.fills);
    addInRolesOf(model.attributes->GetArray(input.name.c_str()), model.attributes, array,
      attributesOf(output, isOnCells));
  }
  vtkPointData* onPoints = output->GetPointData();
  if (request_.hasNormals)
  {
    onPoints->AddArray(vtkArrayOf(mesh.normals, "Normals"));
    onPoints->SetActiveNormals("Normals");
  }
  if (scalars_)
  {
    onPoints->AddArray(vtkArrayOf(mesh.isovalues, scalars_->name));
    onPoints->SetActiveScalars(scalars_->name.c_str());
  }
}

} // namespace vkern
