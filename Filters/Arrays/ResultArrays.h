// The arrays that take the result of a projection or a scan.
#pragma once

#include "measure/Comparison.h"
#include "reduce/Lines.h"
#include "source/Exchange.h"
#include "source/Resident.h"

#include <vtkSmartPointer.h>

#include <functional>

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

  /// Has `compute` fill the arrays for `operation`, and return their ranges if it measures those.
  /// Where a float result has overflowed on any rank, it computes doubles instead. Collective.
  static ResultArrays computed(reduce::Operation operation, const Shape& shape,
    const std::vector<Place>& places, Space space, const Ranks& ranks,
    const std::function<Comparison(const ResultArrays&)>& compute);

  ScalarType type() const { return shape_.type; }
  const std::vector<Place>& places() const { return places_; }

  /// For each place that is here, and null for the others. They have the VTK type of `like` if that
  /// suits them, and its component names. They carry `fills`.
  std::vector<vtkSmartPointer<vtkDataArray>> release(
    const std::string& name, vtkDataArray* like, const Fills& fills = {});

private:
  /// `measured` is empty, or has the ranges of the only place that is here.
  void measure(const Comparison& measured);

  /// Whether a float cannot hold an end of that range in any place that is here.
  bool exceedsFloat(Interval ComponentComparison::* range) const;

  Shape shape_;
  std::vector<Place> places_;
  std::vector<Buffer> memory_;
  std::vector<Comparison> ranges_;
  std::shared_ptr<Resident> resident_;
  std::shared_ptr<const PlainSource> inUse_;
};

} // namespace vkern
