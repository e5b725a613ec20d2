#include "encoding/EncodedSource.h"

#include "measure/BrickRanges.h"

namespace vkern
{

std::optional<Interval> EncodedSource::rangeIn(int component, const Box& box) const
{
  const std::shared_ptr<const BrickRanges> ranges = storedRanges(component);
  return ranges ? std::optional(ranges->quicklyIn(box)) : std::nullopt;
}

void EncodedSource::readStackInto(
  const std::vector<Box>& boxes, int axis, Stage& stage, const Components& destination) const
{
  Box place{ {}, boxes.front().size };
  for (const Box& box : boxes)
  {
    stage.copy(read(box, stage), crop(destination, place));
    place.origin[axis] += place.size[axis];
  }
}

} // namespace vkern
