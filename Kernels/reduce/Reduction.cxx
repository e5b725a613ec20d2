#include "reduce/Reduction.h"

#include "reduce/ReductionKernels.h"
#include "reduce/SparseDispatch.h"

#include <cmath>
#include <deque>
#include <numeric>

namespace vkern::reduce
{
namespace
{

// Within these magnitudes, no squared distance that matters overflows or underflows.
constexpr int kLargestPlainExponent = 400;

/// A box of a volume that this rank has.
struct Share
{
  Volume volume;
  std::optional<sparse::BlockMap> map; // if it is sparse
  Index3 origin;
  Index3 wholeSize;
  Index firstPlace; // of the whole, among all volumes

  Index placeInAll(const Box& box, Index place) const
  {
    return firstPlace +
      flatten(plus(unflatten(place, box.size), box.movedBy(origin).origin), wholeSize);
  }

  /// For a summary of `box`.
  Summary placed(Summary summary, const Box& box) const
  {
    summary.lowest.place = placeInAll(box, summary.lowest.place);
    summary.highest.place = placeInAll(box, summary.highest.place);
    return summary;
  }
};

class Reducer
{
public:
  Reducer(const std::vector<Volume>& volumes, const Bounds& range, const Fills& fills,
    const std::vector<double>& scales)
    : range_(range)
    , fills_(fills)
    , scales_(scales)
  {
    Index firstPlace = 0;
    for (const Volume& whole : volumes)
    {
      for (const Place& place : whole.shares())
      {
        if (place.isHere())
        {
          const Volume volume = whole.restrictedTo(place.box);
          shares_.push_back(
            { volume, sparseMapOf(volume), place.box.origin, whole.size, firstPlace });
        }
      }
      firstPlace += product(whole.size);
    }
  }

  bool hasValues() const { return !shares_.empty(); }

  /// Of the dense values alone.
  Workload workload() const
  {
    Workload all;
    for (const Share& share : shares_)
    {
      for (const Piece& piece : share.volume.pieces)
      {
        const Source& values = *piece.values;
        all.include(
          values.workload(share.map ? 0 : values.shape().withSize(piece.box.size).bytes()));
      }
    }
    return all;
  }

  std::vector<Summary> run(Backend backend, const Progress& progress) const
  {
    std::vector<Tile> tiles;
    std::deque<OperandReader> readers;
    std::vector<Summary> ofSparse;
    for (const Share& share : shares_)
    {
      const Volume& volume = share.volume;
      if (share.map)
      {
        for (const Summary& summary :
          summarizeSparse(*share.map, volume, fills_, range_, scales_, progress))
        {
          ofSparse.push_back(share.placed(summary, { {}, volume.size }));
        }
        continue;
      }
      for (const Piece& piece : volume.pieces)
      {
        const Source& source = *piece.values;
        const Tiling tiling =
          readers.emplace_back(piece, fills_).liesOnDevice() && backend == Backend::Gpu
          ? Tiling(source.shape().size, 1, kMostTileValues)
          : tilesFor(backend, source.shape(), source.grain());
        for (Index tile = 0; tile < tiling.count(); ++tile)
        {
          if (const Box box = tiling[tile].intersection(piece.box); !box.isEmpty())
          {
            tiles.push_back({ &readers.back(), box, &share, box.movedBy(piece.origin).origin });
          }
        }
      }
    }

    const std::size_t components = scales_.size();
    std::vector<Summary> parts(tiles.size() * components);
    forEachTile(backend, static_cast<Index>(tiles.size()), progress,
      [&](Index tile, Stage& stage) { summarize(tiles[tile], stage, &parts[tile * components]); });
    parts.insert(parts.end(), ofSparse.begin(), ofSparse.end());

    // Pairwise, so that rounding errors grow with the logarithm of the size.
    for (std::size_t gap = components; gap < parts.size(); gap *= 2)
    {
      for (std::size_t pair = 0; pair + gap < parts.size(); pair += 2 * gap)
      {
        for (std::size_t part = pair; part < pair + components; ++part)
        {
          parts[part].include(parts[part + gap]);
        }
      }
    }
    parts.resize(components);
    return parts;
  }

private:
  struct Tile
  {
    const OperandReader* reader;
    Box box; // in its piece
    const Share* share;
    Index3 origin; // in its share
  };

  void summarize(const Tile& tile, Stage& stage, Summary* summaries) const
  {
    // Kernels like long rows, so axes of length one go last. That changes no place.
    std::array<int, 3> axes{ 0, 1, 2 };
    std::sort(axes.begin(), axes.end(), [&](int a, int b)
      { return std::pair(tile.box.size[a] == 1, a) < std::pair(tile.box.size[b] == 1, b); });
    ReductionJob job{ {}, {}, range_ };
    for (int turn = 0; turn < 3; ++turn)
    {
      const int axis = axes[turn];
      job.weights[turn] = tile.share->volume.spacing[axis].weights(
        Spacing::Measure::Length, tile.origin[axis], tile.box.size[axis], false, stage);
    }

    const std::vector<Operand> operands = tile.reader->read(tile.box, stage);
    const auto count = static_cast<Index>(operands.size());
    auto* written = static_cast<Summary*>(stage.output(count * Index{ sizeof(Summary) },
      [=](void* host)
      {
        for (Index component = 0; component < count; ++component)
        {
          summaries[component] = tile.share->placed(
            static_cast<const Summary*>(host)[component], { tile.origin, tile.box.size });
        }
      }));
    for (Index component = 0; component < count; ++component)
    {
      job.operand = operands[component];
      job.operand.values = job.operand.values.withAxes(axes);
      job.operand.flags = job.operand.flags.withAxes(axes);
      job.scale = scales_[component];
      dispatch(stage.space(), [&](auto target)
        { summarizeOn<decltype(target)::value>(job, written + component, stage); });
    }
  }

  std::vector<Share> shares_;
  Bounds range_;
  const Fills& fills_;
  const std::vector<double>& scales_;
};

double largestMagnitudeOf(const Summary& summary, ScalarType type)
{
  return summary.count == 0
    ? 0
    : static_cast<double>(std::max(-summary.lowest.valueIn(type), summary.highest.valueIn(type)));
}

} // namespace

long double Extreme::valueIn(ScalarType type) const
{
  return visit(type,
    [&](auto zero) -> long double
    {
      if constexpr (std::is_floating_point_v<decltype(zero)>)
      {
        const std::int64_t bits = std::abs(key);
        double size = 0;
        std::memcpy(&size, &bits, sizeof(size));
        return key < 0 ? -size : size;
      }
      else if constexpr (std::is_signed_v<decltype(zero)>)
      {
        return key;
      }
      else
      {
        return static_cast<std::uint64_t>(key ^ INT64_MIN);
      }
    });
}

Reduction reduce(const std::vector<Volume>& volumes, const Missing& missing, const Range& range,
  Backend backend, const Progress& progress)
{
  const Shape shape = volumes.front().shape();
  FillFinder finder = fillFinderOf(volumes, missing);
  Reduction result{ {}, {}, {}, backend };
  std::vector<double> scales(shape.components, 1);
  const Reducer reducer(
    volumes, boundsIn(shape.type, range.lowest, range.highest), finder.fills(), scales);
  const Ranks& ranks = volumes.front().ranks;
  const Workload workload = reducer.workload();
  const auto run = [&]
  {
    const Backend used = runOn(workload.bytes > 0 ? backend : Backend::Cpu, workload,
      [&](Backend chosen) { result.summaries = reducer.run(chosen, progress); });
    result.summaries = ranks.allReduce(result.summaries);
    const std::vector<Backend> all =
      ranks.allGatherV(std::vector(reducer.hasValues() ? 1 : 0, used));
    result.backend =
      std::accumulate(all.begin(), all.end(), all.empty() ? used : all.front(), together);
  };
  const auto isSuspect = [&](const Summary& summary)
  {
    const Interval extremes{ static_cast<double>(summary.lowest.valueIn(shape.type)),
      static_cast<double>(summary.highest.valueIn(shape.type)) };
    return summary.count > 0 && mayHoldSentinel(extremes, shape.type);
  };
  runSkippingSentinels({ &finder },
    [&]
    {
      run();
      return std::any_of(result.summaries.begin(), result.summaries.end(), isSuspect);
    });
  result.fills = finder.fills();

  bool needsScaling = false;
  for (int component = 0; component < shape.components; ++component)
  {
    const double largest = largestMagnitudeOf(result.summaries[component], shape.type);
    if (largest > 0 && std::isfinite(largest) &&
      std::abs(std::ilogb(largest)) > kLargestPlainExponent)
    {
      scales[component] = std::ldexp(1, std::clamp(-std::ilogb(largest), -1000, 1000));
      needsScaling = true;
    }
  }
  if (needsScaling)
  {
    run();
  }
  for (int component = 0; component < shape.components; ++component)
  {
    const Summary& summary = result.summaries[component];
    const double squares = summary.squares < 0 ? 0 : summary.squares;
    result.deviations.push_back(
      std::sqrt(squares / static_cast<double>(summary.count)) / scales[component]);
  }
  return result;
}

} // namespace vkern::reduce
