#include "sparse/BrickStack.h"

#include "source/Conversion.h"
#include "sparse/Selector.h"

namespace vkern::sparse
{
namespace
{

constexpr int kSide = BrickStack::kSide;
constexpr int kVoxels = BrickStack::kVoxels;

int brickOf(const BlockLayout& layout, int bit)
{
  const Index3 step = layout.stepTo(bit);
  const Index across = layout.side() / kSide;
  return flatten({ step[0] / kSide, step[1] / kSide, step[2] / kSide }, { across, across, across });
}

/// The blocks that have any of the `items`, where block b has those from `firsts[b]` on.
Span blocksWith(const Span& items, const Storage<Index>& firsts)
{
  const Index* begin = firsts.data();
  const Index* end = begin + firsts.count();
  return { std::upper_bound(begin, end, items.first) - begin - 1,
    std::lower_bound(begin, end, items.end) - begin };
}

/// Spreads the known values along x, then y, then z, each to the unknown ones beside it.
template <class Word>
void fillBrick(Word* brick, MaskWord known)
{
  for (int stride = 1; stride < kVoxels && known != ~MaskWord{}; stride *= kSide)
  {
    const MaskWord lastOfLine = stride == 1 ? 0x8888888888888888
      : stride == kSide                     ? 0xf000f000f000f000
                                            : 0xffff000000000000;
    for (int round = 1; round < kSide; ++round)
    {
      const MaskWord fromBelow = (known & ~lastOfLine) << stride & ~known;
      const MaskWord fromAbove = known >> stride & ~lastOfLine & ~known;
      forEachBit(fromAbove, [&](int bit) { brick[bit] = brick[bit + stride]; });
      forEachBit(fromBelow, [&](int bit) { brick[bit] = brick[bit - stride]; });
      known |= fromBelow | fromAbove;
    }
  }
}

/// Is made on the host, whichever back end reads it.
class Rearranged : public DerivedSource
{
public:
  Rearranged(BrickStack stack, const std::shared_ptr<const Source>& inner, const Index3& size)
    : DerivedSource(inner->shape().withSize(size), inner)
    , stack_(std::move(stack))
  {
  }

  double bytesPerCoreSecond() const override { return inner_->bytesPerCoreSecond() / 2; }

protected:
  BrickStack stack_;
};

} // namespace

template <class Visit>
void BrickStack::forEachSlot(const Span& run, Visit visit) const
{
  const TopologyView topology = topology_.view();
  Index place = 0;
  for (Index block = run.first; block < run.end; ++block)
  {
    const MaskWord present = bricksOf(block);
    const Index firstBrick = firstBricks_.data()[block] - firstBricks_.data()[run.first];
    for (int bit = 0; bit < topology.layout.words() * kWordBits; bit += kSide)
    {
      if (const MaskWord row = topology.maskOf(block, bit / kWordBits) >> bit % kWordBits & 0xf)
      {
        const Index3 step = topology.layout.stepTo(bit);
        const Index brick = firstBrick + countBitsBelow(present, brickOf(topology.layout, bit));
        const Index slot = brick * kVoxels + (step[2] % kSide * kSide + step[1] % kSide) * kSide;
        forEachBit(row, [&](int x) { visit(place++, slot + x); });
      }
    }
  }
}

class BrickStack::Stacked : public Rearranged
{
public:
  using Rearranged::Rearranged;

  void readInto(const Box& box, Stage& /*stage*/, const Components& destination) const override
  {
    const Index* firsts = stack_.firstBricks_.data();
    const Span run =
      blocksWith({ box.origin[2] / kSide, ceilDiv(box.end(2), kSide) }, stack_.firstBricks_);
    const Span bricks{ firsts[run.first], firsts[run.end] };
    Stage host(Backend::Cpu);
    const Components row = inner_->read(stack_.topology_.placesOf(run).box(), host);
    const Components whole =
      host.scratch({ shape().type, { kSide, kSide, kSide * bricks.count() } });
    for (int component = 0; component < shape().components; ++component)
    {
      visitWord(shape().type,
        [&](auto zero)
        {
          using Word = decltype(zero);
          Word* slots = whole.front().at<Word>({});
          std::vector<MaskWord> known(bricks.count());
          stack_.forEachSlot(run,
            [&, from = row[component]](Index place, Index slot)
            {
              slots[slot] = *from.at<Word>({ place, 0, 0 });
              known[slot / kVoxels] |= MaskWord{ 1 } << slot % kVoxels;
            });
          for (Index brick = 0; brick < bricks.count(); ++brick)
          {
            fillBrick(slots + brick * kVoxels, known[brick]);
          }
        });
      copy(crop(whole, box.relativeTo({ 0, 0, kSide * bricks.first })), { destination[component] });
    }
  }
};

class BrickStack::Unstacked : public Rearranged
{
public:
  using Rearranged::Rearranged;

  Index storedBytes() const override { return inner_->storedBytes() + stack_.firstBricks_.bytes(); }

  void readInto(const Box& box, Stage& /*stage*/, const Components& destination) const override
  {
    const Span run = blocksWith({ box.origin[0], box.end(0) }, stack_.topology_.starts);
    const Index skipped = box.origin[0] - stack_.topology_.placesOf(run).first;
    const Box bricks = stack_.boxOf(run);
    Stage host(Backend::Cpu);
    const Components slots = inner_->read(bricks, host);
    for (int component = 0; component < shape().components; ++component)
    {
      visitWord(shape().type,
        [&](auto zero)
        {
          using Word = decltype(zero);
          stack_.forEachSlot(run,
            [&, from = slots[component], to = destination[component]](Index place, Index slot)
            {
              if (place >= skipped && place < skipped + box.size[0])
              {
                *to.at<Word>({ place - skipped, 0, 0 }) =
                  *from.at<Word>({ slot % kSide, slot / kSide % kSide, slot / (kSide * kSide) });
              }
            });
        });
    }
  }
};

BrickStack::BrickStack(const Topology& topology)
  : topology_(topology)
  , firstBricks_(Space::Host, topology.blocks() + 1)
{
  Index* firsts = firstBricks_.data();
  firsts[0] = 0;
  for (Index block = 0; block < topology.blocks(); ++block)
  {
    firsts[block + 1] = firsts[block] + countBits(bricksOf(block));
  }
}

MaskWord BrickStack::bricksOf(Index block) const
{
  const TopologyView topology = topology_.view();
  MaskWord present = 0;
  for (int word = 0; word < topology.layout.words(); ++word)
  {
    MaskWord rows = topology.maskOf(block, word);
    rows = (rows | rows >> 1 | rows >> 2 | rows >> 3) & 0x1111111111111111;
    forEachBit(rows, [&](int bit)
      { present |= MaskWord{ 1 } << brickOf(topology.layout, word * kWordBits + bit); });
  }
  return present;
}

std::shared_ptr<const Source> BrickStack::stacked(const std::shared_ptr<const Source>& row) const
{
  return std::make_shared<Stacked>(*this, row, Index3{ kSide, kSide, kSide * bricks() });
}

std::shared_ptr<const Source> BrickStack::unstacked(
  const std::shared_ptr<const Source>& stack) const
{
  return std::make_shared<Unstacked>(*this, stack, Index3{ topology_.voxels, 1, 1 });
}

std::shared_ptr<const Source> BrickStack::stackIn(const Source& row)
{
  const auto* unstacked = dynamic_cast<const Unstacked*>(&row);
  return unstacked ? unstacked->inner() : nullptr;
}

std::vector<Index3> BrickStack::corners() const
{
  const TopologyView topology = topology_.view();
  const Index across = topology.layout.side() / kSide;
  std::vector<Index3> all;
  all.reserve(bricks());
  for (Index block = 0; block < topology.blocks; ++block)
  {
    const Index3 corner = topology.cornerOf(block);
    forEachBit(bricksOf(block),
      [&](int brick)
      {
        const Index3 step = unflatten(brick, { across, across, across });
        all.push_back(plus(corner, { kSide * step[0], kSide * step[1], kSide * step[2] }));
      });
  }
  return all;
}

Topology BrickStack::shareOf(const Topology& wider) const
{
  const TopologyView other = wider.view();
  const BlockLayout& layout = other.layout;
  const Storage<Key> keys(Space::Host, topology_.blocks());
  const Storage<MaskWord> masks(Space::Host, keys.count() * layout.words());
  for (Index block = 0; block < keys.count(); ++block)
  {
    const Index3 corner = topology_.view().cornerOf(block);
    const Index found = other.findBlock(corner);
    const MaskWord present = bricksOf(block);
    keys.data()[block] = layout.keyOf(corner);
    for (int word = 0; word < layout.words(); ++word)
    {
      MaskWord rows = 0;
      for (int bit = 0; bit < kWordBits; bit += kSide)
      {
        rows |= (present >> brickOf(layout, word * kWordBits + bit) & 1) * 0xf << bit;
      }
      masks.data()[block * layout.words() + word] = other.maskOf(found, word) & rows;
    }
  }
  return Topology::checked(layout, keys, masks);
}

Box BrickStack::boxOf(const Span& run) const
{
  const Index* firsts = firstBricks_.data();
  return { { 0, 0, kSide * firsts[run.first] },
    { kSide, kSide, kSide * (firsts[run.end] - firsts[run.first]) } };
}

} // namespace vkern::sparse
