#include "Grid/Alignment.h"

#include "Grid/GridPoints.h"
#include "Grid/SharedFacePoints.h"
#include "Grid/Volume.h"
#include "core/Error.h"

#include <vtkImageData.h>
#include <vtkMath.h>
#include <vtkMatrix3x3.h>

#include <cmath>
#include <sstream>

namespace vkern
{
namespace
{

std::string toText(const double* values, int count)
{
  std::ostringstream text;
  text.precision(10);
  for (int index = 0; index < count; ++index)
  {
    text << (index == 0 ? "(" : ", ") << values[index];
  }
  return text.str() + ")";
}

/// Checks the points that settle all others: an image's corners, and a rectilinear grid's edges.
bool haveSamePoints(vtkDataSet* first, vtkDataSet* second)
{
  const Index3 size = sizeOf(first, false);
  if (size != sizeOf(second, false))
  {
    return false;
  }
  const GridPoints own(first);
  const GridPoints other(second);
  const double tolerance = toleranceAt(first, boxOf(extentOf(first)).origin);
  const auto agreesAt = [&](const Index3& index)
  {
    return vtkMath::Distance2BetweenPoints(own.at(index).data(), other.at(index).data()) <=
      tolerance * tolerance;
  };
  const bool isCurved = first->IsA("vtkStructuredGrid") || second->IsA("vtkStructuredGrid");
  const bool isEven = first->IsA("vtkImageData") && second->IsA("vtkImageData");
  bool agree = agreesAt({});
  for (Index point = 0; isCurved && agree && point < product(size); ++point)
  {
    agree = agreesAt(unflatten(point, size));
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    Index3 index{};
    for (index[axis] = isEven ? size[axis] - 1 : 0; agree && index[axis] < size[axis];
      ++index[axis])
    {
      agree = agreesAt(index);
    }
  }
  return agree;
}

[[noreturn]] void refuse(const std::string& what, const double* own, const double* other, int count,
  const std::string& more = "")
{
  throw InputError("Input and Other cannot be merged: their " + what + " differ" + more + ", " +
    toText(own, count) + " and " + toText(other, count) +
    ". Resample one onto the other's lattice.");
}

} // namespace

bool haveSamePoints(const DistributedBlocks& first, const DistributedBlocks& second)
{
  const auto agree = [](vtkDataSet* own, vtkDataSet* other)
  { return rankOf(own) == rankOf(other) && (rankOf(own) != kHere || haveSamePoints(own, other)); };
  return !first.ranks().any(
    !std::equal(first.begin(), first.end(), second.begin(), second.end(), agree));
}

Index3 offsetBetween(vtkDataSet* input, vtkDataSet* other)
{
  auto* own = vtkImageData::SafeDownCast(input);
  auto* foreign = vtkImageData::SafeDownCast(other);
  if (!own || !foreign)
  {
    throw InputError(
      "Input and Other cannot be merged: rectilinear and curvilinear grids must have "
      "the same extent and coordinates. Resample one onto the other.");
  }
  // No difference may add up to a share of a voxel that matters, anywhere in the other grid.
  const Box extent = boxOf(extentOf(other));
  const double slack = kPlacingTolerance /
    static_cast<double>(*std::max_element(extent.size.begin(), extent.size.end()));
  for (int axis = 0; axis < 3; ++axis)
  {
    if (!(std::abs(foreign->GetSpacing()[axis] / own->GetSpacing()[axis] - 1) <= slack))
    {
      refuse("spacings", own->GetSpacing(), foreign->GetSpacing(), 3);
    }
  }
  const double* direction = own->GetDirectionMatrix()->GetData();
  const double* otherDirection = foreign->GetDirectionMatrix()->GetData();
  if (!std::equal(direction, direction + 9, otherDirection,
        [&](double a, double b) { return std::abs(a - b) <= slack; }))
  {
    refuse("direction matrices", direction, otherDirection, 9);
  }
  double first[3];
  own->TransformPhysicalPointToContinuousIndex(GridPoints(other).at({}).data(), first);
  Index3 offset{};
  for (int axis = 0; axis < 3; ++axis)
  {
    if (!(std::abs(first[axis]) < VTK_INT_MAX &&
          std::abs(first[axis] - std::round(first[axis])) <= kPlacingTolerance))
    {
      refuse("origins", own->GetOrigin(), foreign->GetOrigin(), 3, " by other than whole voxels");
    }
    offset[axis] = std::llround(first[axis]) - extent.origin[axis];
  }
  return offset;
}

} // namespace vkern
