#include "contour/Batch.h"

#include "contour/StepKernels.h"
#include "core/BitCount.h"
#include "measure/FillFinder.h"

#include <map>

namespace vkern::contour
{
namespace
{

template <class T>
const T* staged(const std::vector<T>& items, Stage& stage)
{
  return static_cast<const T*>(stage.input(static_cast<Index>(items.size() * sizeof(T)),
    [&](void* host) { std::copy(items.begin(), items.end(), static_cast<T*>(host)); }));
}

} // namespace

Batch::Batch(const Blocks& all, const Job& common, const std::vector<Visit>& visits,
  std::size_t own, Stage& onStage)
  : blocks(all)
  , stage(onStage)
  , job(common)
{
  job.visits = staged(visits, stage);
  job.ownVisits = static_cast<int>(own);
}

const BlockValues* Batch::read(const BoxReader& reader, const Needs& needs) const
{
  // Visits that need the same block share one box of it.
  std::map<Index3, std::size_t> boxOfBlock;
  std::vector<Box> boxes;
  std::vector<Index3> origins;
  std::vector<std::pair<std::size_t, std::size_t>> boxOfEntry;
  for (std::size_t visit = 0; visit < needs.size(); ++visit)
  {
    const Box inside = needs[visit].box.intersection({ {}, reader.shape().size });
    forEachBit(needs[visit].neighbours,
      [&](int neighbour)
      {
        const Box block = blocks.pointsOf(needs[visit].block, neighbour);
        if (const Box part = block.intersection(inside); !part.isEmpty())
        {
          const auto [entry, isNew] = boxOfBlock.emplace(block.origin, boxes.size());
          if (isNew)
          {
            boxes.emplace_back();
            origins.push_back(block.origin);
          }
          boxes[entry->second] = boxes[entry->second].boundingUnion(part);
          boxOfEntry.emplace_back(visit * kNeighbours + neighbour, entry->second);
        }
      });
  }

  const std::vector<Components> values = reader.read(boxes, stage);
  const std::size_t components = reader.shape().components;
  std::vector<BlockValues> table(needs.size() * kNeighbours * components);
  for (const auto& [entry, box] : boxOfEntry)
  {
    for (std::size_t component = 0; component < components; ++component)
    {
      const View& view = values[box][component];
      table[entry * components + component] = { view.data,
        view.offsetOf(minus(origins[box], boxes[box].origin)), blocks.toKernels(view.stride) };
    }
  }
  return staged(table, stage);
}

Operand Batch::read(const Array& array, const Needs& needs) const
{
  const Shape& shape = array.values.shape();
  Operand operand{ read(array.values, needs), shape.type, shape.components };
  MissingRule* const missing = array.missing;
  if (missing)
  {
    operand.fillCount = static_cast<int>(missing->fills.size());
    std::copy(missing->fills.begin(), missing->fills.end(), operand.fills);
  }
  if (missing && missing->findsSentinels)
  {
    operand.smallestSentinel = smallestSentinelIn(shape.type);
    operand.sawSentinel = output<std::uint32_t>(1,
      [missing](const std::uint32_t* isSet)
      {
        if (*isSet != 0)
        {
          missing->sawSentinel = true;
        }
      });
  }
  return operand;
}

Flags Batch::read(const std::optional<Blanking>& blanking, const Needs& needs) const
{
  return blanking ? Flags{ read(blanking->flags, needs), blanking->bits } : Flags();
}

void Batch::readField(const Needs& needs)
{
  const Field& field = blocks.field();
  const Grid& grid = field.grid();
  job.scalars = field.scalars() ? read(*field.scalars(), needs) : Operand();
  job.positions = grid.positions ? read(*grid.positions, needs) : Operand();
  job.pointFlags = read(grid.blankPoints, needs);
}

void Batch::run(Step step, Index items) const
{
  if (items > 0)
  {
    dispatch(stage.space(),
      [&](auto target) { runStepOn<decltype(target)::value>(step, job, items, stage.stream()); });
  }
}

} // namespace vkern::contour
