// Scans lines that lie along memory on the GPU. A block takes as many whole lines as fit in it, or
// one tile of a longer line, and each thread a run of consecutive values.
#pragma once

#include "scan/LookBack.cuh"

#include <cub/block/block_scan.cuh>
#include <cuda_pipeline.h>

VKERN_TARGET_BEGIN

/// The tile waits in shared memory as Stored: float if all views hold floats, and else the
/// operator's Number. The more bytes wait there, the better the memory's latency is hidden.
template <class Kind, class Stored>
struct ScanAlong
{
  using Scanner = GroupScanner<Kind, Stored>;
  using State = typename Scanner::State;

  // Long runs spread the cost of joining the threads' states, so factors take threads, not places.
  static constexpr int kThreads = Scanner::kHasFactors ? 160 : 256;
  static constexpr int kResidentBlocks = Scanner::kHasFactors ? 4 : sizeof(State) > 8 ? 5 : 6;
  static constexpr int kRun = 128 / sizeof(Stored);
  static constexpr int kTile = kThreads * kRun;

  /// Holds the state since the start of the last line that begins in a run, if one does.
  struct Segment
  {
    VKERN_INLINE void add(const Segment& later)
    {
      state = later.beginsLine ? later.state : Followed()(state, later.state);
      beginsLine |= later.beginsLine;
    }

    State state;
    int beginsLine = 0;
  };
  static_assert(kThreads >= 32 * LookBack<State>::kLevels);
  using BlockScan = cub::BlockScan<Segment, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;

  /// A warp loads and stores its values side by side, and its threads scan them run by run.
  struct Exchange
  {
    static constexpr int kPadding = 16 / sizeof(Stored);

    VKERN_INLINE Stored& sideBySide(int index)
    {
      const int lane = threadIdx.x % 32;
      return values[(threadIdx.x - lane + index * (32 / kRun) + lane / kRun) * (kRun + kPadding) +
        lane % kRun];
    }

    VKERN_INLINE Group<Stored>& groupAt(int index)
    {
      return reinterpret_cast<Group<Stored>&>(values[threadIdx.x * (kRun + kPadding) + index]);
    }

    VKERN_INLINE void load(const View& view, const StridedRun& run)
    {
      if constexpr (std::is_same_v<Stored, float>)
      {
        const float* next = view.at<float>(run.start);
        VKERN_UNROLL
        for (int index = 0; index < kRun; ++index, next += run.step * view.stride[0])
        {
          if (index < run.count)
          {
            __pipeline_memcpy_async(&sideBySide(index), next, sizeof(float));
          }
        }
      }
      else
      {
        loadRun<Stored, kRun>(
          view, run, [&](int index, Stored value) { sideBySide(index) = value; });
      }
    }

    alignas(16) Stored values[kThreads * (kRun + kPadding)];
  };

  struct Shared
  {
    Exchange values;
    std::conditional_t<Scanner::kHasFactors, Exchange, char> factors;
    typename BlockScan::TempStorage scan;
    typename LookBack<State>::Shared lookBack;
  };

  /// Either linesPerTile or tilesPerLine is one. Lines that share a tile follow each other in every
  /// view.
  int linesPerTile;
  unsigned tilesPerLine;
  LookBack<State> lookBack;

  VKERN_INLINE void run(const Lines& lines, Shared& shared) const
  {
    const unsigned tile = blockIdx.x % tilesPerLine;
    const Index line = Index{ blockIdx.x / tilesPerLine } * linesPerTile;
    const Index tileStart = Index{ tile } * kTile;
    const int count = static_cast<int>(
      min(min(Index{ linesPerTile }, lines.count() - line) * lines.length() - tileStart,
        Index{ kTile }));

    StridedRun all{ lines.startOf(line), 1, count };
    all.start[0] = tileStart;
    StridedRun loaded = all.from(threadIdx.x / 32 * 32 * kRun + threadIdx.x % 32);
    loaded = { loaded.start, 32, (loaded.count + 31) >> 5 };
    shared.values.load(lines.operand.values, loaded);
    if constexpr (Scanner::kHasFactors)
    {
      shared.factors.load(lines.factors.values, loaded);
    }
    __pipeline_commit();

    // Places count from the start of the tile, or of the line where the tile has several.
    const int period = linesPerTile > 1 ? static_cast<int>(lines.length()) : kTile + 1;
    const int firstPlace = threadIdx.x * kRun % period;
    const int placesPerGroup = Scanner::kLength % period;
    Scanner scanner;
    const auto scanOwn = [&](auto wantsResults)
    {
      int place = firstPlace;
      VKERN_ROLLED
      for (int index = 0; index < kRun && threadIdx.x * kRun + index < count;
        index += Scanner::kLength)
      {
        Group<Stored> values = shared.values.groupAt(index);
        Group<Stored> factors{};
        if constexpr (Scanner::kHasFactors)
        {
          factors = shared.factors.groupAt(index);
        }
        scanner.template scan<wantsResults>(lines, all.from(threadIdx.x * kRun + index),
          tileStart + place, period - place, period, values, factors);
        if (wantsResults)
        {
          shared.values.groupAt(index) = values;
        }
        place += placesPerGroup;
        place -= place >= period ? period : 0;
      }
    };

    auto* states = static_cast<State*>(lines.states);
    const State carried = lines.resumes && tile == 0 && threadIdx.x == 0 ? states[line] : State{};
    scanner.state = carried;
    __pipeline_wait_prior(0);
    __syncwarp();
    scanOwn(std::false_type{});
    Segment before;
    Segment ofTile;
    BlockScan(shared.scan)
      .ExclusiveScan(Segment{ scanner.state, firstPlace + kRun >= period }, before, Segment{},
        Followed(), ofTile);

    scanner.state = threadIdx.x == 0 ? carried : before.state;
    if (tilesPerLine > 1)
    {
      scanner.state =
        Followed()(lookBack.before(tile, ofTile.state, shared.lookBack), scanner.state);
    }
    scanOwn(std::true_type{});
    if (states && tile + 1 == tilesPerLine && threadIdx.x == kThreads - 1)
    {
      states[line] = scanner.state;
    }
    if (lines.result.data)
    {
      __syncwarp();
      storeRun<Stored, kRun>(
        lines.result, loaded, [&](int index) { return shared.values.sideBySide(index); });
      scanner.raiseAlarms(lines);
    }
  }
};

template <class Scan>
__global__ void __launch_bounds__(Scan::kThreads, Scan::kResidentBlocks)
  scanAlongKernel(const __grid_constant__ Lines lines, const __grid_constant__ Scan scan)
{
  __shared__ cub::Uninitialized<typename Scan::Shared> shared;
  scan.run(lines, shared.Alias());
}

VKERN_TARGET_END
