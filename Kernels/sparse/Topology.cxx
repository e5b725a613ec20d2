#include "sparse/Topology.h"

#include "core/Error.h"

namespace vkern::sparse
{
namespace
{

template <class T>
const T* staged(const Storage<T>& all, Index first, Index count, Stage& stage)
{
  const Components words = interleaved(all.data() + first, { scalarTypeOf<T>(), { count, 1, 1 } });
  return static_cast<const T*>(stage.input(words).front().data);
}

} // namespace

Topology::Topology(const BlockLayout& blockLayout, Space space)
  : layout(blockLayout)
  , starts(space, std::vector<Index>{ 0 })
{
}

Topology Topology::checked(
  const BlockLayout& layout, const Storage<Key>& keys, const Storage<MaskWord>& masks)
{
  Topology made(layout);
  made.keys = keys;
  made.masks = masks;
  made.starts = { Space::Host, keys.count() + 1 };
  const TopologyView view = made.view();
  for (Index block = 0; block < keys.count(); ++block)
  {
    made.starts.data()[block] = made.voxels;
    const Key key = view.keys[block];
    bool isSound =
      key > (block > 0 ? view.keys[block - 1] : -1) && key < product(layout.blocks.size);
    const Index3 corner = isSound ? layout.cornerOf(key) : Index3{};
    for (int word = 0; word < layout.words(); ++word)
    {
      isSound &= (view.maskOf(block, word) & ~layout.bitsIn(layout.domain, corner, word)) == 0;
      made.voxels += countBits(view.maskOf(block, word));
    }
    if (!isSound || made.voxels == view.starts[block])
    {
      throw InputError("the blocks of a sparse array are out of order, empty or outside its grid");
    }
  }
  made.starts.data()[keys.count()] = made.voxels;
  return made;
}

Topology Topology::in(Space other) const
{
  Topology moved = *this;
  moved.keys = keys.in(other);
  moved.masks = masks.in(other);
  moved.starts = starts.in(other);
  return moved;
}

std::vector<Span> Topology::runsIn(const Box& box) const
{
  const Box inside = box.intersection(layout.domain);
  std::vector<Span> runs;
  if (inside.isEmpty())
  {
    return runs;
  }
  const TopologyView all = view();
  const Index3& size = layout.blocks.size;
  const Box touched = BlockLayout(inside, layout.side()).blocks.relativeTo(layout.blocks.origin);
  const Index3 last = minus(plus(touched.origin, touched.size), { 1, 1, 1 });
  const Index end = all.firstBlockFrom(flatten(last, size) + 1);
  // Only rows that have blocks are visited, so that a vast box costs no more than its blocks.
  for (Index block = all.firstBlockFrom(flatten(touched.origin, size)); block < end;)
  {
    const Index3 position = unflatten(all.keys[block], size);
    const Key row = all.keys[block] - position[0];
    if (holds(touched, { last[0], position[1], position[2] }))
    {
      const Span run{ all.firstBlockFrom(row + touched.origin[0]),
        all.firstBlockFrom(row + last[0] + 1) };
      if (!runs.empty() && runs.back().end == run.first)
      {
        runs.back().end = run.end;
      }
      else if (run.count() > 0)
      {
        runs.push_back(run);
      }
    }
    const bool endsLayer = position[1] >= last[1];
    const Index y = endsLayer ? touched.origin[1] : std::max(position[1] + 1, touched.origin[1]);
    block = all.firstBlockFrom(flatten({ 0, y, position[2] + endsLayer }, size));
  }
  return runs;
}

std::vector<Span> Topology::runsOf(Index work) const
{
  const auto workBefore = [&](Index block)
  { return starts.data()[block] + block * layout.words(); };
  std::vector<Span> runs;
  for (Index first = 0; first < blocks(); first = runs.back().end)
  {
    runs.push_back({ first,
      partitionPoint(first + 1, blocks(),
        [&](Index block) { return workBefore(block) - workBefore(first) < work; }) });
  }
  return runs;
}

TopologyView Topology::stageRun(const Span& run, Stage& stage) const
{
  return { layout, run.count(), staged(keys, run.first, run.count(), stage),
    staged(masks, run.first * layout.words(), run.count() * layout.words(), stage),
    staged(starts, run.first, run.count(), stage) };
}

} // namespace vkern::sparse
