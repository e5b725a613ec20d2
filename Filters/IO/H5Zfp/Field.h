// A variable as an array on a grid, with components and time steps.
#pragma once

#include "IO/H5Zfp/AxisRoles.h"
#include "exec/TileLoop.h"

#include <vtkSmartPointer.h>

class vtkDataArray;

namespace vkern::h5zfp
{

/// The reader's properties, and where its warnings go.
struct Settings
{
  AxisChoice timeAxis;
  AxisChoice componentAxis;
  bool readsCoordinates;
  bool masksAndScales;
  std::function<void(const std::string&)> warn;
};

class Field
{
public:
  /// Throws InputError if the variable is no field.
  Field(std::string name, const Variable& variable, const Settings& settings);

  const std::string& name() const { return name_; }
  const Variable& variable() const { return *variable_; }

  /// These return an axis of length one for a role that none has.
  const Axis& spaceAxis(int axis) const { return axisOf(roles_.space[axis]); }
  const Axis& timeAxis() const { return axisOf(roles_.time); }
  const Axis& componentAxis() const { return axisOf(roles_.components); }

  Index3 size() const;
  bool hasTime() const { return roles_.time != AxisRoles::kNone; }

  /// Returns the stored numbers of a box of one step, as tuples.
  Buffer readStored(Index step, const Box& box, Backend backend, const Progress& progress) const;

  /// Returns the same as a VTK array, with its units and missing values.
  vtkSmartPointer<vtkDataArray> readArray(Index step, const Box& box, const Settings& settings,
    Backend backend, const Progress& progress) const;

private:
  const Axis& axisOf(int number) const;

  std::string name_;
  const Variable* variable_;
  AxisRoles roles_;
};

/// Returns the error of a dataset, which the reader's own error can end with.
std::string failureOf(const std::string& name, const std::string& problem);

} // namespace vkern::h5zfp
