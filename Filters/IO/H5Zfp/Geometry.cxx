#include "IO/H5Zfp/Geometry.h"

#include "Arrays/MemoryLimit.h"
#include "Arrays/PlainArray.h"
#include "Grid/Volume.h"
#include "core/Error.h"

#include <vtkDoubleArray.h>
#include <vtkFieldData.h>
#include <vtkImageData.h>
#include <vtkPoints.h>
#include <vtkRectilinearGrid.h>
#include <vtkStringArray.h>
#include <vtkStructuredGrid.h>

#include <cfloat>
#include <cmath>

namespace vkern::h5zfp
{
namespace
{

/// Returns the distance between ticks, if they are as even as the rounding of their type allows.
std::optional<double> spacingOf(const Ticks* ticks)
{
  if (!ticks || ticks->values.size() < 2)
  {
    return 1;
  }
  const std::vector<double>& values = ticks->values;
  const double spacing = (values.back() - values.front()) / static_cast<double>(values.size() - 1);
  const double epsilon =
    ticks->variable->type == ScalarType::Float32 ? FLT_EPSILON : 64 * DBL_EPSILON;
  const double slack =
    std::min(2 * epsilon * std::max(std::abs(values.front()), std::abs(values.back())),
      std::abs(spacing) / 100);
  for (std::size_t place = 0; place < values.size(); ++place)
  {
    if (!(std::abs(values.front() + static_cast<double>(place) * spacing - values[place]) <= slack))
    {
      return std::nullopt;
    }
  }
  return spacing;
}

std::vector<double> ticksIn(const Box& box, const Domain& domain, int axis)
{
  const Ticks* ticks = domain.ticks[axis].get();
  return generated(box.size[axis],
    [&](Index place)
    {
      const Index index = box.origin[axis] + place;
      return ticks ? ticks->values[index] : static_cast<double>(index);
    });
}

vtkSmartPointer<vtkDataArray> newAxisArray(const Box& box, const Domain& domain, int axis)
{
  const auto array = vtkSmartPointer<vtkDoubleArray>::New();
  const std::vector<double> values = ticksIn(box, domain, axis);
  array->SetNumberOfValues(box.size[axis]);
  std::copy(values.begin(), values.end(), array->GetPointer(0));
  return array;
}

/// The values of one coordinate, which stay the same along the axes whose stride is zero.
struct Spread
{
  std::vector<double> values;
  Index3 stride{};
};

Spread spreadOver(const Box& box, const Domain& domain, int axis, Index step)
{
  Spread spread;
  if (!domain.curvilinear[axis])
  {
    spread.values = ticksIn(box, domain, axis);
    spread.stride[axis] = 1;
    return spread;
  }
  const Field field = asField(*domain.curvilinear[axis]);
  Box own = box;
  Index count = 1;
  for (int along = 0; along < 3; ++along)
  {
    own = field.size()[along] > 1 ? own : own.between(along, 0, 1);
    spread.stride[along] = own.size[along] > 1 ? count : 0;
    count *= own.size[along];
  }
  try
  {
    spread.values =
      physicalValues(field.variable(), field.readStored(step, own, Backend::Cpu, {}), count);
  }
  catch (const InputError& error)
  {
    throw InputError(failureOf(field.name(), error.what()) +
      ". Turn ReadCoordinates off to go without this coordinate");
  }
  return spread;
}

vtkSmartPointer<vtkPoints> newPoints(const Box& box, const Domain& domain, Index step)
{
  const Shape shape{ ScalarType::Float64, box.size, 3 };
  requireMemoryFor("the array of its points", shape, "Read a part of it, with Extract Subset");
  Buffer memory = allocate(shape.bytes());
  auto* positions = static_cast<double*>(memory.get());
  for (int axis = 0; axis < 3; ++axis)
  {
    const Spread spread = spreadOver(box, domain, axis, step);
    forEachPosition(box.size,
      [&](const Index3& at)
      {
        positions[3 * flatten(at, box.size) + axis] =
          spread.values[std::inner_product(at.begin(), at.end(), spread.stride.begin(), Index{})];
      });
  }
  const auto points = vtkSmartPointer<vtkPoints>::New();
  points->SetData(newPlainArray(VTK_DOUBLE, shape, std::move(memory)));
  return points;
}

void addText(vtkDataSet* grid, const std::string& name, const std::string& text)
{
  if (!text.empty())
  {
    vtkNew<vtkStringArray> array;
    array->SetName(name.c_str());
    array->InsertNextValue(text);
    grid->GetFieldData()->AddArray(array);
  }
}

const Variable* variableOf(const std::shared_ptr<const Ticks>& ticks)
{
  return ticks ? ticks->variable : nullptr;
}

} // namespace

vtkSmartPointer<vtkDataSet> newOutline(const Domain& domain)
{
  const auto spacings = perAxis([&](int axis) { return spacingOf(domain.ticks[axis].get()); });
  vtkSmartPointer<vtkDataSet> grid;
  if (domain.curvilinear != decltype(domain.curvilinear){})
  {
    grid = vtkSmartPointer<vtkStructuredGrid>::New();
  }
  else if (allOf(spacings, &std::optional<double>::has_value))
  {
    const auto image = vtkSmartPointer<vtkImageData>::New();
    image->SetOrigin(
      perAxis([&](int axis) { return ticksIn({ {}, { 1, 1, 1 } }, domain, axis).front(); }).data());
    image->SetSpacing(perAxis([&](int axis) { return spacings[axis].value_or(1); }).data());
    grid = image;
  }
  else
  {
    grid = vtkSmartPointer<vtkRectilinearGrid>::New();
  }
  setExtent(grid, { {}, domain.size });
  return grid;
}

vtkSmartPointer<vtkDataSet> newGrid(const Domain& domain, Index step, const Box& box)
{
  vtkSmartPointer<vtkDataSet> grid = newOutline(domain);
  setExtent(grid, box);
  if (auto* rectilinear = vtkRectilinearGrid::SafeDownCast(grid); rectilinear && !box.isEmpty())
  {
    rectilinear->SetXCoordinates(newAxisArray(box, domain, 0));
    rectilinear->SetYCoordinates(newAxisArray(box, domain, 1));
    rectilinear->SetZCoordinates(newAxisArray(box, domain, 2));
  }
  if (auto* curvilinear = vtkStructuredGrid::SafeDownCast(grid); curvilinear && !box.isEmpty())
  {
    curvilinear->SetPoints(newPoints(box, domain, step));
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    const Variable* own = domain.curvilinear[axis];
    const Variable* coordinate = own ? own : variableOf(domain.ticks[axis]);
    addText(grid, "xyz"[axis] + std::string("_units"), coordinate ? coordinate->units : "");
  }
  if (const Variable* time = variableOf(domain.timeTicks))
  {
    addText(grid, "time_units", domain.timeUnits);
    addText(grid, "time_calendar", time->calendar);
  }
  return grid;
}

} // namespace vkern::h5zfp
