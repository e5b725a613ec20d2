#include "IO/H5Zfp/Field.h"

#include "Arrays/PlainArray.h"
#include "Grid/FillValues.h"
#include "IO/H5Zfp/Hyperslab.h"
#include "core/Error.h"

#include <vtkDataArray.h>
#include <vtkInformation.h>
#include <vtkInformationStringKey.h>

namespace vkern::h5zfp
{

Field::Field(std::string name, const Variable& variable, const Settings& settings)
  : name_(std::move(name))
  , variable_(&variable)
  , roles_(AxisRoles::of(variable.axes, settings.timeAxis, settings.componentAxis))
{
}

const Axis& Field::axisOf(int number) const
{
  static const Axis kAbsent{ 1 };
  return number == AxisRoles::kNone ? kAbsent : variable_->axes[number];
}

Index3 Field::size() const
{
  return perAxis([&](int axis) { return spaceAxis(axis).length; });
}

Buffer Field::readStored(
  Index step, const Box& box, Backend backend, const Progress& progress) const
{
  const Index steps = timeAxis().length;
  if (step >= steps && (steps > 1 || timeAxis().coordinate))
  {
    throw InputError("it ends before time step " + std::to_string(step));
  }
  const std::size_t rank = variable_->axes.size();
  Hyperslab slab{ h5::Dims(rank, 0), h5::Dims(rank, 1) };
  const auto choose = [&](int axis, Index first, Index count)
  {
    if (axis != AxisRoles::kNone)
    {
      slab.start[axis] = first;
      slab.count[axis] = count;
    }
  };
  const Shape shape{ variable_->type, box.size, static_cast<int>(componentAxis().length) };
  choose(roles_.time, std::min(step, steps - 1), 1);
  choose(roles_.components, 0, shape.components);
  for (int axis = 0; axis < 3; ++axis)
  {
    choose(roles_.space[axis], box.origin[axis], box.size[axis]);
  }
  Buffer stored = readHyperslab(*variable_, slab, backend, progress);
  if (roles_.components == AxisRoles::kNone || roles_.components > roles_.space[0])
  {
    return stored;
  }

  // The components do not lie side by side in the file.
  const auto strideOf = [&](int axis)
  {
    return static_cast<Index>(std::accumulate(
      slab.count.begin() + (axis + 1), slab.count.end(), hsize_t{ 1 }, std::multiplies<>()));
  };
  const PlainSource apart(generated(shape.components,
    [&](int component)
    {
      const Index offset = component * strideOf(roles_.components) * sizeOf(shape.type);
      return View{ static_cast<char*>(stored.get()) + offset, shape.type, shape.size,
        perAxis([&](int axis) { return strideOf(roles_.space[axis]); }) };
    }));
  Buffer tuples = allocate(shape.bytes());
  apart.expand({ {}, shape.size }, interleaved(tuples.get(), shape), Backend::Cpu);
  return tuples;
}

vtkSmartPointer<vtkDataArray> Field::readArray(Index step, const Box& box, const Settings& settings,
  Backend backend, const Progress& progress) const
{
  const auto components = static_cast<int>(componentAxis().length);
  Buffer stored = readStored(step, box, backend, progress);
  Unpacked unpacked = settings.masksAndScales
    ? variable_->maskAndScale.apply(std::move(stored), product(box.size) * components)
    : variable_->maskAndScale.keep(std::move(stored));
  if (unpacked.hasBlurredFills)
  {
    settings.warn("'" + name_ +
      "' was compressed with loss together with its fill value, so values at and beside its "
      "missing ones may be wrong. Have it written in ZFP's reversible mode");
  }

  const Shape shape{ unpacked.type, box.size, components };
  const ValueRanges ranges = rangesOf(PlainSource(interleaved(unpacked.values.get(), shape)));
  const vtkSmartPointer<vtkDataArray> array = newPlainArray(
    newEmptyArray(vtkTypeOf(shape.type), name_), shape, std::move(unpacked.values), ranges);
  setFillValues(array, unpacked.fills);
  if (!variable_->units.empty() && (settings.masksAndScales || !variable_->maskAndScale.scales()))
  {
    array->GetInformation()->Set(vtkDataArray::UNITS_LABEL(), variable_->units);
  }
  const Variable* dimension = componentAxis().dimension;
  if (dimension && static_cast<int>(dimension->labels.size()) == components)
  {
    for (int component = 0; component < components; ++component)
    {
      array->SetComponentName(component, dimension->labels[component].c_str());
    }
  }
  return array;
}

std::string failureOf(const std::string& name, const std::string& problem)
{
  return "dataset '" + name + "': " + problem;
}

} // namespace vkern::h5zfp
