// Collapses one axis of an array.
#pragma once

#include "reduce/Lines.h"
#include "reduce/Reduction.h"

namespace vkern::reduce
{

struct ProjectionRequest
{
  int axis;
  Operation operation;  // any but Product and SumProduct
  Range range{};        // for Any and All
  Index firstIndex = 0; // what ArgMin and ArgMax call the first place on the axis
  Missing missing{};
  bool givesDoubles = false; // for floats whose results no float holds
};

/// Receives a projection: for each component the results, or else the words of Lines::handsOver.
struct Projected
{
  Components result;
  Components isEmpty;
  bool handsOver = false;

  /// Points `lines` at the memory of one component.
  void connect(Lines& lines, int component) const;
};

/// Returns the type of what `operation` makes of values of `type`, in a projection or a scan.
ScalarType resultTypeOf(Operation operation, ScalarType type);

/// Projects a volume that lies on this rank. `result` has the volume's shape with the axis
/// collapsed, and the result's type. A line without values gives NaN, or for an integer result a
/// one in `isEmpty`, which has that shape in bytes and is not used otherwise. Throws OverflowError
/// if an integer sum overflows. Returns the fill values that it skipped.
Fills project(const Volume& volume, const ProjectionRequest& request, const Components& result,
  const Components& isEmpty, Backend backend, const Progress& progress = {});

/// Projects a volume on any ranks, and gives each rank the boxes of the result that it wants.
/// `isEmpty` has the same boxes. Collective.
Fills project(const Volume& volume, const ProjectionRequest& request,
  const std::vector<RankBox>& result, const std::vector<RankBox>& isEmpty, Backend backend,
  const Progress& progress = {});

} // namespace vkern::reduce
