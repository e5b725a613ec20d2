#include "reduce/Projection.h"

#include "reduce/CrossRankLines.h"
#include "reduce/Projectors.h"
#include "reduce/Shortcut.h"
#include "reduce/Sweep.h"

namespace vkern::reduce
{
namespace
{

class Projector
{
public:
  Projector(
    const Volume& volume, const ProjectionRequest& request, const Fills& fills, const Projected& to)
    : volume_(volume)
    , request_(request)
    , reader_(volume, fills)
    , to_(to)
  {
  }

  Workload workload() const { return reader_.values().workload(volume_.shape().bytes()); }

  Alarms run(Backend backend, const Progress& progress) const
  {
    Sweep::Plan plan{ request_.axis };
    plan.isInPlace = reader_.liesOnDevice();
    const Sweep sweep(reader_.values(), plan, backend);
    sweep.forEachTile(progress,
      [&](const Sweep::Tile& tile, Stage& stage)
      {
        std::vector<Lines> components =
          linesOf(sweep, tile, tile.endsChunk && !sweep.hasChunks(), stage);
        const std::vector<Operand> operands = reader_.read(tile.box, stage);
        for (int component = 0; component < static_cast<int>(components.size()); ++component)
        {
          Lines& lines = components[component];
          lines.operand = operands[component];
          lines.states = sweep.statesOf(tile, component);
          lines.resumes = !tile.startsChunk;
          sweep.arrange(lines);
          dispatch(
            stage.space(), [&](auto target) { projectOn<decltype(target)::value>(lines, stage); });
        }
      });
    if (sweep.hasChunks())
    {
      sweep.forEachBundle(
        [&](const Sweep::Tile& tile, Stage& stage) { joinChunks(sweep, tile, stage); });
    }
    return sweep.alarms();
  }

private:
  /// For each component, without its values.
  std::vector<Lines> linesOf(
    const Sweep& sweep, const Sweep::Tile& tile, bool hasResult, Stage& stage) const
  {
    const int axis = request_.axis;
    Lines lines{ request_.operation };
    lines.range = boundsIn(volume_.shape().type, request_.range.lowest, request_.range.highest);
    lines.firstPlace = tile.box.origin[axis];
    lines.firstIndex = request_.firstIndex;
    lines.alarms = sweep.newAlarms(stage);
    if (request_.operation == Operation::Integral)
    {
      lines.lengths = volume_.spacing[axis].weights(
        Spacing::Measure::Length, tile.box.origin[axis], tile.box.size[axis], false, stage);
    }
    std::vector<Lines> components(volume_.shape().components, lines);
    if (hasResult)
    {
      const Box collapsed = tile.box.between(axis, 0, 1);
      const bool hasGaps = !to_.handsOver && !isFloating(to_.result.front().type);
      const Projected staged{ stage.output(crop(to_.result, collapsed)),
        hasGaps ? stage.output(crop(to_.isEmpty, collapsed)) : Components(), to_.handsOver };
      for (int component = 0; component < static_cast<int>(components.size()); ++component)
      {
        staged.connect(components[component], component);
      }
    }
    return components;
  }

  void joinChunks(const Sweep& sweep, const Sweep::Tile& tile, Stage& stage) const
  {
    std::vector<Lines> components = linesOf(sweep, tile, true, stage);
    for (int component = 0; component < static_cast<int>(components.size()); ++component)
    {
      Lines& lines = components[component];
      lines.operand = reader_.withoutValues(tile.box);
      sweep.arrange(lines);
      dispatch(stage.space(),
        [&](auto target)
        {
          projectChunksOn<decltype(target)::value>(lines, sweep.chunksOf(tile, component), stage);
        });
    }
  }

  const Volume& volume_;
  const ProjectionRequest& request_;
  OperandReader reader_;
  const Projected& to_;
};

/// Of a volume that lies here.
Alarms projectHere(const Volume& volume, const ProjectionRequest& request, const Fills& fills,
  const Projected& to, Backend backend, const Progress& progress)
{
  if (const auto shortcut = shortcutFor(volume))
  {
    return shortcut->project(request, fills, to, progress);
  }
  Alarms alarms = 0;
  const Projector projector(volume, request, fills, to);
  runOn(backend, projector.workload(),
    [&](Backend chosen) { alarms = projector.run(chosen, progress); });
  return alarms;
}

/// Folds the states that the shares handed over into the results of this rank's bundle.
template <class State>
Alarms joinShares(const CrossRankLines& crossRank, const std::vector<RankBox>& parts,
  const std::vector<Lines>& components)
{
  const Index3& size = crossRank.ownBundle().size;
  std::vector<State> states(product(size) * components.size());
  for (const RankBox& part : parts)
  {
    crossRank.forEachState(part,
      [&](const std::uint64_t* words, Index number)
      {
        State handed;
        std::memcpy(static_cast<void*>(&handed), words, sizeof(handed));
        states[number].add(handed);
      });
  }
  std::atomic<Alarms> alarms{ 0 };
  forEachPosition(size,
    [&](const Index3& position)
    {
      const State* state = &states[flatten(position, size) * components.size()];
      for (const Lines& lines : components)
      {
        if (const Alarms raised = state++->deliver(lines, position))
        {
          alarms |= raised;
        }
      }
    });
  return alarms;
}

/// A projection of a volume on any ranks.
class Projection
{
public:
  Projection(const Volume& volume, const ProjectionRequest& request,
    const std::vector<RankBox>& result, const std::vector<RankBox>& isEmpty)
    : volume_(volume)
    , request_(request)
    , shares_(volume.shares())
    , shape_{ request.givesDoubles ? ScalarType::Float64
                                   : resultTypeOf(request.operation, volume.shape().type),
      {}, volume.shape().components }
  {
    const auto spansAxis = [&](const RankBox& share)
    { return share.box.size[request.axis] == volume.size[request.axis]; };
    if (!allOf(shares_, spansAxis))
    {
      results_ =
        crossRank_.emplace(shares_, volume.shape(), request.axis, false, volume.ranks).bundles();
    }
    else
    {
      results_ = mapped(shares_, [&](const RankBox& share)
        { return RankBox{ share.box.between(request.axis, 0, 1), share.rank }; });
    }
    gaps_ = results_;
    provideMemory(results_, result, shape_, host_);
    provideMemory(gaps_, isEmpty, gapShape(), host_);
  }

  Alarms run(const Fills& fills, Backend backend, const Progress& progress)
  {
    const std::vector<RankBox> layers =
      crossRank_ ? crossRank_->newLayers() : std::vector<RankBox>();
    Alarms alarms = 0;
    for (std::size_t share = 0; share < shares_.size(); ++share)
    {
      if (const Box& box = shares_[share].box; shares_[share].isHere())
      {
        ProjectionRequest request = request_;
        request.firstIndex = crossRank_ ? box.origin[request.axis] : request.firstIndex;
        alarms |= projectHere(volume_.restrictedTo(box), request, fills,
          crossRank_ ? Projected{ layers[share].values, {}, true }
                     : Projected{ results_[share].values, gaps_[share].values },
          backend, progress);
      }
    }
    if (crossRank_)
    {
      alarms |= join(*crossRank_, layers, fills);
    }
    return volume_.ranks.bitsOfAny(alarms);
  }

  void deliverTo(const std::vector<RankBox>& result, const std::vector<RankBox>& isEmpty) const
  {
    deliver(piecesOf(results_, shape_), result, volume_.ranks);
    if (!isFloating(shape_.type))
    {
      deliver(piecesOf(gaps_, gapShape()), isEmpty, volume_.ranks);
    }
  }

private:
  Shape gapShape() const { return { ScalarType::UInt8, {}, shape_.components }; }

  Alarms join(
    CrossRankLines& crossRank, const std::vector<RankBox>& layers, const Fills& fills) const
  {
    const std::vector<RankBox> parts = crossRank.collect(layers);
    const auto own = std::find_if(results_.begin(), results_.end(), std::mem_fn(&RankBox::isHere));
    if (own == results_.end())
    {
      return 0;
    }
    const OperandReader reader(volume_.pieces.front(), fills);
    std::vector<Lines> components;
    for (int component = 0; component < shape_.components; ++component)
    {
      Lines& lines = components.emplace_back(Lines{ request_.operation, reader.withoutValues({}) });
      lines.firstIndex = request_.firstIndex;
      Projected{ own->values, gaps_[own - results_.begin()].values }.connect(lines, component);
    }
    Alarms alarms = 0;
    VKERN_TARGET_NAMESPACE::visitProjector(components.front(),
      [&](auto /*zero*/, auto kind)
      {
        alarms =
          joinShares<typename decltype(kind)::template State<1>>(crossRank, parts, components);
      });
    return alarms;
  }

  const Volume& volume_;
  const ProjectionRequest& request_;
  std::vector<RankBox> shares_;
  Shape shape_; // of the result
  std::optional<CrossRankLines> crossRank_;
  Stage host_{ Backend::Cpu };
  std::vector<RankBox> results_; // of each share, or else of each bundle
  std::vector<RankBox> gaps_;
};

} // namespace

void Projected::connect(Lines& lines, int component) const
{
  lines.handsOver = handsOver;
  lines.result = result[handsOver ? component * kStateWords : component];
  lines.isEmpty = handsOver || isFloating(lines.result.type) ? View() : isEmpty[component];
}

ScalarType resultTypeOf(Operation operation, ScalarType type)
{
  switch (operation)
  {
    case Operation::ArgMin:
    case Operation::ArgMax:
      return ScalarType::Int32;
    case Operation::Any:
    case Operation::All:
      return ScalarType::UInt8;
    case Operation::Min:
    case Operation::Max:
      return type;
    case Operation::Sum:
    case Operation::Product:
      return visit(type,
        [&](auto zero)
        {
          using T = decltype(zero);
          return std::is_floating_point_v<T> ? type
            : std::is_signed_v<T>            ? ScalarType::Int64
                                             : ScalarType::UInt64;
        });
    default:
      return isFloating(type) ? type : ScalarType::Float64;
  }
}

Fills project(const Volume& volume, const ProjectionRequest& request, const Components& result,
  const Components& isEmpty, Backend backend, const Progress& progress)
{
  const Box all{ {}, result.front().size };
  return project(volume, request, std::vector<RankBox>{ { all, kHere, result } },
    std::vector<RankBox>{ { all, kHere, isEmpty } }, backend, progress);
}

Fills project(const Volume& volume, const ProjectionRequest& request,
  const std::vector<RankBox>& result, const std::vector<RankBox>& isEmpty, Backend backend,
  const Progress& progress)
{
  FillFinder finder = fillFinderOf({ volume }, request.missing);
  Projection projection(volume, request, result, isEmpty);
  Alarms alarms = 0;
  runSkippingSentinels({ &finder },
    [&]
    {
      alarms = projection.run(finder.fills(), backend, progress);
      return (alarms & kSentinelSized) != 0;
    });
  if (alarms & kOverflow)
  {
    throw OverflowError();
  }
  projection.deliverTo(result, isEmpty);
  return finder.fills();
}

} // namespace vkern::reduce
