#include "IO/Vdb/VdbTransform.h"

#include "Arrays/Table.h"
#include "core/Collections.h"
#include "core/Error.h"

#include <vtkImageData.h>
#include <vtkMath.h>
#include <vtkMatrix3x3.h>

#include <cmath>

namespace vkern::vdb
{
namespace
{

// OpenVDB takes a transform as singular if a voxel's volume is under 3e-15, whatever the unit.
constexpr double kSmallestVolume = 3.001e-15;

// Houdini computes its transforms in single precision.
constexpr double kStepTolerance = 1e-7;
constexpr double kOffsetTolerance = 1e-3; // in voxels

double determinantOf(const Transform& transform)
{
  return vtkMath::Determinant3x3(transform[0].data(), transform[1].data(), transform[2].data());
}

double stepAlong(const Transform& transform, int axis)
{
  return std::hypot(transform[0][axis], transform[1][axis], transform[2][axis]);
}

/// A flat image may have any spacing across its plane, but a voxel needs a thickness.
double thicknessFor(const double* spacing)
{
  double thinnest = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis)
  {
    thinnest = spacing[axis] != 0 ? std::min(thinnest, std::abs(spacing[axis])) : thinnest;
  }
  return std::isfinite(thinnest) ? thinnest : 1;
}

void requireAcceptable(const Transform& transform, const double* spacing, double scale)
{
  const std::string subject = "the image has the spacing " + toText(spacing[0]) + ", " +
    toText(spacing[1]) + ", " + toText(spacing[2]);
  if (!isInvertible(transform))
  {
    throw InputError(subject +
      ", and with its origin and direction matrix that gives no voxels of a finite volume. Set a "
      "spacing above 0, or apply Resample To Image");
  }
  if (const double volume = std::abs(determinantOf(transform)); volume < kSmallestVolume)
  {
    const double factor = std::pow(1000, std::round(-std::log10(volume) / 9));
    throw InputError(subject +
      ", but OpenVDB and Blender refuse voxels of under 1.5e-5 a side. Set the writer's Scale to " +
      toText(scale * factor) + " to save it in a smaller unit of length");
  }
}

} // namespace

Transform transformOf(
  vtkImageData* image, bool ofCells, const Index3& first, const Box& whole, double scale)
{
  const double* spacing = image->GetSpacing();
  const int* extent = image->GetExtent();
  Transform transform{};
  for (int row = 0; row < 3; ++row)
  {
    transform[row][3] = scale * image->GetOrigin()[row];
    for (int axis = 0; axis < 3; ++axis)
    {
      const double direction = scale * image->GetDirectionMatrix()->GetElement(row, axis);
      const bool isFlat = spacing[axis] == 0 && whole.size[axis] == 1;
      const double step = isFlat ? thicknessFor(spacing) : spacing[axis];
      const double centre = ofCells && extent[2 * axis + 1] > extent[2 * axis] ? 0.5 : 0;
      const auto voxel = static_cast<double>(first[axis]);
      transform[row][axis] = direction * step;
      transform[row][3] += direction * step * ((isFlat ? 0 : extent[2 * axis] + centre) - voxel);
    }
  }
  requireAcceptable(transform, spacing, scale);
  return transform;
}

void setGeometry(vtkImageData* image, const Transform& transform)
{
  // Many of ParaView's filters ignore the direction matrix, so a mirrored axis goes to the spacing.
  const auto spacing = perAxis([&](int axis)
    { return isDiagonal(transform) ? transform[axis][axis] : stepAlong(transform, axis); });
  double direction[9];
  for (int entry = 0; entry < 9; ++entry)
  {
    direction[entry] = transform[entry / 3][entry % 3] / spacing[entry % 3] + 0.0;
  }
  image->SetOrigin(transform[0][3], transform[1][3], transform[2][3]);
  image->SetSpacing(spacing.data());
  image->SetDirectionMatrix(direction);
}

bool isInvertible(const Transform& transform)
{
  return std::isnormal(determinantOf(transform)) &&
    allOf(transform, [](const auto& row) { return std::isfinite(row[3]); });
}

bool isDiagonal(const Transform& transform)
{
  const auto& [x, y, z] = transform;
  return x[1] == 0 && x[2] == 0 && y[0] == 0 && y[2] == 0 && z[0] == 0 && z[1] == 0;
}

std::optional<Index3> offsetIn(const Transform& lattice, const Transform& other)
{
  double matrix[3][3];
  double steps[3];
  for (int row = 0; row < 3; ++row)
  {
    steps[row] = other[row][3] - lattice[row][3];
    for (int axis = 0; axis < 3; ++axis)
    {
      matrix[row][axis] = lattice[row][axis];
      if (std::abs(other[row][axis] - lattice[row][axis]) >
        kStepTolerance * stepAlong(lattice, axis))
      {
        return std::nullopt;
      }
    }
  }
  vtkMath::Invert3x3(matrix, matrix);
  vtkMath::Multiply3x3(matrix, steps, steps);
  const auto isWhole = [](double step)
  { return std::abs(step) < 0x1p20 && std::abs(step - std::round(step)) <= kOffsetTolerance; };
  if (!allOf(steps, isWhole))
  {
    return std::nullopt;
  }
  return perAxis([&](int axis) { return Index{ std::lround(steps[axis]) }; });
}

} // namespace vkern::vdb
