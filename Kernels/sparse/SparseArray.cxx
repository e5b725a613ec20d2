#include "sparse/SparseArray.h"

#include "measure/BrickRanges.h"
#include "sparse/DenseKernels.h"
#include "sparse/MapOperations.h"
#include "sparse/Sparsify.h"

#include <cmath>
#include <cstring>

namespace vkern::sparse
{
namespace
{

class ChannelSource : public PlainSource
{
public:
  explicit ChannelSource(const Channel& channel)
    : PlainSource(channel.views())
    , values_(channel.values)
  {
  }

  const Storage<std::byte>& values() const { return values_; }

private:
  Storage<std::byte> values_;
};

/// NaN is left out. Each of several lanes has its own extremes, which compilers make a vector of.
template <class ValueAt>
Interval rangeOf(const Span& places, ValueAt valueAt)
{
  using Value = decltype(valueAt(0));
  using Limits = std::numeric_limits<Value>;
  constexpr int kLanes = 32 / sizeof(Value);
  std::array<Value, kLanes> lowest{};
  std::array<Value, kLanes> highest{};
  lowest.fill(Limits::has_infinity ? Limits::infinity() : Limits::max());
  highest.fill(Limits::has_infinity ? -Limits::infinity() : Limits::lowest());
  Index first = places.first;
  for (; first + kLanes <= places.end; first += kLanes)
  {
#pragma GCC unroll 1
    for (int lane = 0; lane < kLanes; ++lane)
    {
      const Value value = valueAt(first + lane);
      lowest[lane] = value < lowest[lane] ? value : lowest[lane];
      highest[lane] = value > highest[lane] ? value : highest[lane];
    }
  }
  Interval range;
  for (int lane = 0; lane < kLanes && first > places.first; ++lane)
  {
    range.include({ static_cast<double>(lowest[lane]), static_cast<double>(highest[lane]) });
  }
  for (; first < places.end; ++first)
  {
    const auto value = static_cast<double>(valueAt(first));
    range.include({ value, value });
  }
  return range;
}

template <class T>
Interval rangeOf(const Components& values, const Span& places)
{
  if (values.size() == 1) // one component of a channel has no gaps
  {
    return rangeOf(places, [row = values.front().at<T>({})](Index place) { return row[place]; });
  }
  return rangeOf(places,
    [&](Index place)
    {
      double squares = 0;
      for (const View& component : values)
      {
        const auto value = static_cast<double>(*component.at<T>({ place, 0, 0 }));
        squares += value * value;
      }
      return std::sqrt(squares);
    });
}

} // namespace

SparseArray::SparseArray(const Topology& topology, const Channel& channel)
  : SparseArray(topology, channel.format, std::make_shared<ChannelSource>(channel))
{
}

SparseArray::SparseArray(
  const Topology& topology, Format format, std::shared_ptr<const Source> values)
  : EncodedSource({ format.type, topology.layout.domain.size, format.components })
  , topology_(topology)
  , format_(std::move(format))
  , values_(std::move(values))
{
}

Channel SparseArray::channel(Backend backend) const
{
  if (const auto* plain = dynamic_cast<const ChannelSource*>(values_.get()))
  {
    return { format_, plain->values() };
  }
  Channel expanded = Channel::allocate(format_, Space::Host, topology_.voxels);
  values_->expand({ {}, values_->shape().size }, expanded.views(), backend);
  return expanded;
}

BlockMap SparseArray::mapAt(const Index3& origin) const
{
  return shift(
    { topology_, { channel(Backend::Auto) } }, minus(origin, topology_.layout.domain.origin));
}

ValueRanges SparseArray::measure() const
{
  ValueRanges measured = rangesOf(*values_);
  measured.include(measureBackground());
  return measured;
}

ValueRanges SparseArray::measureBackground() const
{
  const PlainSource background(format_.backgroundViews());
  return topology_.voxels < product(shape().size) ? rangesOf(background) : ValueRanges();
}

std::optional<Interval> SparseArray::rangeIn(int component, const Box& box) const
{
  if (!topology_.runsIn(box.movedBy(topology_.layout.domain.origin)).empty())
  {
    return BrickRanges::kEverything;
  }
  const Components background{ format_.backgroundViews()[component] };
  return visit(
    format_.type, [&](auto zero) { return rangeOf<decltype(zero)>(background, { 0, 1 }); });
}

void SparseArray::findRanges(const Span& run, Stage& stage, Interval* ranges) const
{
  const Span places = topology_.placesOf(run);
  const Components values = values_->read(places.box(), stage);
  for (Index block = run.first; block < run.end; ++block)
  {
    const Span own = topology_.placesOf({ block, block + 1 });
    const Span inRun{ own.first - places.first, own.end - places.first };
    *ranges++ =
      visit(format_.type, [&](auto zero) { return rangeOf<decltype(zero)>(values, inRun); });
  }
}

std::shared_ptr<const Source> SparseArray::reencode(
  const std::shared_ptr<const Source>& changed, Backend backend) const
{
  const Topology differing =
    findActive({ { changed, awayFromBackground(format_, 0) } }, topology_.layout, backend);
  const Topology active = merge(topology_, differing, Overlay::Union);
  return std::make_shared<SparseArray>(active, gather(active, *changed, format_, backend));
}

Components SparseArray::read(const Box& box, Stage& stage) const
{
  Components dense = stage.scratch(shape().withSize(box.size));
  expandTo(dense, box, stage);
  return dense;
}

void SparseArray::readInto(const Box& box, Stage& stage, const Components& destination) const
{
  expandTo(stage.output(destination), box, stage);
}

void SparseArray::expandTo(const Components& dense, const Box& box, Stage& stage) const
{
  if (box.isEmpty())
  {
    return;
  }
  for (int component = 0; component < format_.components; ++component)
  {
    std::uint64_t bits = 0;
    const Index bytes = sizeOf(format_.type);
    std::memcpy(&bits, format_.background.data() + component * bytes, bytes);
    dispatch(stage.space(), [&](auto target)
      { fillOn<decltype(target)::value>(dense[component], bits, stage.stream()); });
  }
  const Box voxels = box.movedBy(topology_.layout.domain.origin);
  const std::vector<Span> runs = topology_.runsIn(voxels);

  // Runs whose values lie in one coded chunk are read together, so that it is decoded once.
  const auto lieApart = [&, grain = values_->grain()](const Span& run, const Span& next)
  { return (topology_.placesOf(run).end - 1) / grain != topology_.placesOf(next).first / grain; };
  Stage host(Backend::Cpu);
  for (auto run = runs.begin(); run != runs.end(); host.finish())
  {
    const auto last = std::min(std::adjacent_find(run, runs.end(), lieApart), runs.end() - 1);
    const Span places = topology_.placesOf({ run->first, last->end });
    const Components values =
      values_->read(places.box(), stage.space() == Space::Host ? host : stage);
    for (; run <= last; ++run)
    {
      const TopologyView blocks = topology_.stageRun(*run, stage);
      for (int component = 0; component < format_.components; ++component)
      {
        const MoveJob job{ { dense[component], voxels.origin }, blocks, values[component],
          places.first, true };
        dispatch(stage.space(),
          [&](auto target) { moveOn<decltype(target)::value>(job, stage.stream()); });
      }
    }
  }
}

std::shared_ptr<const SparseArray> asSparse(const std::shared_ptr<const Source>& source)
{
  return std::dynamic_pointer_cast<const SparseArray>(source);
}

bool isAnySparse(const std::vector<Piece>& pieces, const Ranks& ranks)
{
  return ranks.any(anyOf(pieces, [](const Piece& piece) { return asSparse(piece.values); }));
}

bool areSparseAlike(const std::vector<Piece>& pieces)
{
  const auto first = pieces.empty() ? nullptr : asSparse(pieces.front().values);
  return first &&
    allOf(pieces,
      [&](const Piece& piece)
      {
        const auto array = asSparse(piece.values);
        return array && array->grain() == first->grain() &&
          array->format().background == first->format().background;
      });
}

BlockMap joinedMapOf(const std::vector<Piece>& pieces)
{
  // Where the first piece has the array's first voxel. The others mostly agree, and need no shift.
  const auto first = asSparse(pieces.front().values);
  const Index3 corner = minus(first->topology().layout.domain.origin, pieces.front().origin);
  std::vector<BlockMap> maps;
  for (const Piece& piece : pieces)
  {
    const auto array = asSparse(piece.values);
    const Index3& own = array->topology().layout.domain.origin;
    const BlockMap map{ array->topology(),
      { { first->format(), array->channel(Backend::Cpu).values } } };
    maps.push_back(shift(relay(map, within(map.topology, piece.box.movedBy(own))),
      minus(plus(corner, piece.origin), own)));
  }
  return unite(std::move(maps));
}

} // namespace vkern::sparse
