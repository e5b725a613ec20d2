// The arrays that take the result of a projection or a scan.
#pragma once

#include "measure/ValueRanges.h"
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
  /// Gives memory to each of `places` that is on this rank. The places count from the origin of a
  /// result of `shape`, and hold missing values where they reach beyond the result. If there is a
  /// single place, its values stay in `space` while there is room.
  ResultArrays(const Shape& shape, std::vector<RankBox> places, Space space = Space::Host);

  /// Calls `compute`, which fills the arrays for `operation` and returns their ranges if it
  /// measures them. If a float result has overflowed on any rank, this computes doubles instead.
  /// Collective.
  static ResultArrays computed(reduce::Operation operation, const Shape& shape,
    const std::vector<RankBox>& places, Space space, const Ranks& ranks,
    const std::function<ValueRanges(const ResultArrays&)>& compute);

  ScalarType type() const { return shape_.type; }
  const std::vector<RankBox>& places() const { return places_; }

  /// Returns an array for each place on this rank, and null for the other places. The arrays carry
  /// `fills`, and have the component names of `like`, and also its VTK type if that suits them.
  std::vector<vtkSmartPointer<vtkDataArray>> release(
    const std::string& name, vtkDataArray* like, const Fills& fills = {});

private:
  /// `measured` is empty, or has the ranges of the only place that is here.
  void measure(const ValueRanges& measured);

  /// Returns whether an end of `range` is too large for a float, in any place on this rank.
  bool exceedsFloat(Interval ValueRange::* range) const;

  Shape shape_;
  std::vector<RankBox> places_;
  std::vector<Buffer> memory_;
  std::vector<ValueRanges> ranges_;
  std::shared_ptr<Resident> resident_;
  std::shared_ptr<const PlainSource> inUse_;
};

} // namespace vkern
