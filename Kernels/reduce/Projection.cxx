#include "reduce/Projection.h"

#include "reduce/ProjectionKernels.h"
#include "reduce/SparseWay.h"
#include "reduce/Sweep.h"

namespace vkern::reduce
{
namespace
{

class Projector
{
public:
  Projector(const Volume& volume, const ProjectionRequest& request, const Fills& fills,
    const Components& result, const Components& isEmpty)
    : volume_(volume)
    , request_(request)
    , reader_(volume, fills)
    , result_(result)
    , isEmpty_(isEmpty)
  {
  }

  Workload workload() const
  {
    return { volume_.shape().bytes(), reader_.values().bytesPerCoreSecond() };
  }

  Alarms run(Backend backend, const Progress& progress) const
  {
    const Sweep sweep(reader_.values(), { request_.axis }, backend);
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
    std::vector<Lines> components(result_.size(), lines);
    if (hasResult)
    {
      Box collapsed = tile.box;
      collapsed.origin[axis] = 0;
      collapsed.size[axis] = 1;
      const Components result = stage.output(crop(result_, collapsed));
      const Components isEmpty = isFloating(result.front().type)
        ? Components(result.size())
        : stage.output(crop(isEmpty_, collapsed));
      for (std::size_t component = 0; component < result.size(); ++component)
      {
        components[component].result = result[component];
        components[component].isEmpty = isEmpty[component];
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
      lines.operand = reader_.withoutValues(tile.box, component);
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
  const Components& result_;
  const Components& isEmpty_;
};

} // namespace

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

Backend project(const Volume& volume, const ProjectionRequest& request, const Components& result,
  const Components& isEmpty, Backend backend, const Progress& progress)
{
  Fills fills = listedFills(request.missing, volume.shape());
  Alarms alarms = 0;
  const std::optional<sparse::BlockMap> map = sparseMapOf(volume);
  const auto run = [&]
  {
    if (map)
    {
      alarms = projectSparse(*map, volume, request, fills, result, isEmpty, progress);
      return Backend::Cpu;
    }
    const Projector projector(volume, request, fills, result, isEmpty);
    return runOn(backend, projector.workload(),
      [&](Backend chosen) { alarms = projector.run(chosen, progress); });
  };
  Backend used = run();
  if ((alarms & kSentinelSized) && request.missing.findsSentinels &&
    addSentinelsOf({ volume }, fills))
  {
    used = run();
  }
  if (alarms & kOverflow)
  {
    throw OverflowError();
  }
  return used;
}

} // namespace vkern::reduce
