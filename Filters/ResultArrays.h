// The arrays that take the result of a projection or a scan.
#pragma once

#include "measure/Comparison.h"
#include "runtime/Exchange.h"
#include "runtime/Resident.h"

#include <vtkSmartPointer.h>

class vtkDataArray;

namespace vkern
{

class ResultArrays
{
public:
  /// Gives memory to each of `places` that is here. They count from the origin of a result of
  /// `shape`, and are missing values where they reach beyond it. The values of a single place stay
  /// in `space`, if there is room.
  ResultArrays(const Shape& shape, std::vector<Place> places, Space space = Space::Host);

  const std::vector<Place>& places() const { return places_; }

  /// For each place that is here, and null for the others. They have the VTK type of `like` if that
  /// suits them, and its component names. `measured` is empty, or that of the only one.
  std::vector<vtkSmartPointer<vtkDataArray>> release(
    const std::string& name, vtkDataArray* like, const Comparison& measured = {});

private:
  Shape shape_;
  std::vector<Place> places_;
  std::vector<Buffer> memory_;
  std::shared_ptr<Resident> resident_;
  std::shared_ptr<const PlainSource> inUse_;
};

} // namespace vkern
