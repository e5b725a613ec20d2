// The GPU's scan of lines that lie along memory. A block takes as many whole lines as fit in it, or
// one tile of a longer line, and each thread a run of consecutive values.
#pragma once

#include "scan/LookBack.cuh"

#include <cub/block/block_scan.cuh>

VKERN_TARGET_BEGIN

template <class Kind>
struct ScanAlong
{
  using Number = typename Kind::Number;
  using State = typename Kind::template State<1>;

  static constexpr bool kHasFactors = State::kExtra == Extra::Factors;
  static constexpr int kThreads = 256;
  static constexpr int kRun = kHasFactors ? 8 : 16;
  static constexpr int kTile = kThreads * kRun;

  /// The state since the start of the last line that begins in a run, if one does.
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
  using BlockScan = cub::BlockScan<Segment, kThreads, cub::BLOCK_SCAN_WARP_SCANS>;

  /// A warp loads and stores its values side by side, and hands them to their threads through here.
  template <class Value>
  struct Exchange
  {
    VKERN_INLINE Value& sideBySide(int index)
    {
      const int place = threadIdx.x / 32 * 32 * kRun + index * 32 + threadIdx.x % 32;
      return values[place + place / kRun];
    }
    VKERN_INLINE Value& own(int index) { return values[threadIdx.x * (kRun + 1) + index]; }

    /// Returns a bit for each of the thread's own values that is present.
    VKERN_INLINE unsigned load(const reduce::Operand& operand, const Run& run, bool& sawSuspect)
    {
      constexpr unsigned kAll = (1U << kRun) - 1;
      Value loaded[kRun];
      const unsigned present = loadRun(operand, run, loaded, sawSuspect);
      VKERN_UNROLL
      for (int index = 0; index < kRun; ++index)
      {
        sideBySide(index) = loaded[index];
      }
      __syncwarp();
      unsigned ownPresent = kAll;
      if (!__all_sync(~0U, present == kAll))
      {
        const int first = threadIdx.x % 32 * kRun;
        VKERN_UNROLL_ON_GPU(4)
        for (int index = 0; index < kRun; ++index)
        {
          const unsigned ofWarp = __ballot_sync(~0U, present >> index & 1);
          ownPresent = index == first / 32 ? ofWarp >> first % 32 : ownPresent;
        }
      }
      return ownPresent;
    }

    VKERN_INLINE void store(const View& result, const Run& run)
    {
      __syncwarp();
      Value results[kRun];
      VKERN_UNROLL
      for (int index = 0; index < kRun; ++index)
      {
        results[index] = sideBySide(index);
      }
      storeRun(result, run, results);
    }

    Value values[kThreads * (kRun + 1)];
  };

  struct Shared
  {
    Exchange<Number> values;
    std::conditional_t<kHasFactors, Exchange<double>, char> factors;
    typename BlockScan::TempStorage scan;
    typename LookBack<State>::Shared lookBack;
  };

  /// One of the two is one. Lines that share a tile follow each other in every view.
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

    const int firstLoaded = threadIdx.x / 32 * 32 * kRun + threadIdx.x % 32;
    Run run{ lines.startOf(line), 32, (count - firstLoaded + 31) >> 5 };
    run.start[0] = tileStart + firstLoaded;
    bool sawSuspect = false;
    unsigned present = shared.values.load(lines.operand, run, sawSuspect);
    if constexpr (kHasFactors)
    {
      present &= shared.factors.load(lines.factors, run, sawSuspect);
    }

    // Places count from the start of the tile, or of the line where the tile has several.
    const int period = linesPerTile > 1 ? static_cast<int>(lines.length()) : kTile + 1;
    const int firstPlace = threadIdx.x * kRun % period;
    const auto forEachOwn = [&](State& state, auto visit)
    {
      int place = firstPlace;
      VKERN_UNROLL
      for (int index = 0; index < kRun; ++index)
      {
        double factor = 0;
        if constexpr (kHasFactors)
        {
          factor = shared.factors.own(index);
        }
        visit(index,
          sampleAt<State>(
            lines, tileStart + place, shared.values.own(index), factor, present >> index & 1));
        const bool endsLine = ++place == period;
        place = endsLine ? 0 : place;
        state = endsLine ? State{} : state;
      }
    };

    auto* states = static_cast<State*>(lines.states);
    const State carried = lines.resumes && tile == 0 ? states[line] : State{};
    Segment own{ threadIdx.x == 0 ? carried : State{}, firstPlace + kRun >= period };
    forEachOwn(own.state, [&](int /*index*/, const auto& sample) { own.state.add(sample, lines); });
    Segment before;
    Segment ofTile;
    BlockScan(shared.scan).ExclusiveScan(own, before, Segment{}, Followed(), ofTile);

    State state = threadIdx.x == 0 ? carried : before.state;
    if (tilesPerLine > 1)
    {
      state = Followed()(lookBack.before(tile, ofTile.state, shared.lookBack), state);
    }
    bool isAlarming = false;
    forEachOwn(state, [&](int index, const auto& sample)
      { shared.values.own(index) = advance(state, sample, lines, isAlarming); });
    if (states && tile + 1 == tilesPerLine && threadIdx.x == kThreads - 1)
    {
      states[line] = state;
    }
    if (lines.result.data)
    {
      shared.values.store(lines.result, run);
      raiseAlarms<State>(lines, sawSuspect, isAlarming);
    }
  }
};

template <class Kind>
__global__ void __launch_bounds__(ScanAlong<Kind>::kThreads, 4)
  scanAlongKernel(const __grid_constant__ Lines lines, const ScanAlong<Kind> scan)
{
  __shared__ cub::Uninitialized<typename ScanAlong<Kind>::Shared> shared;
  scan.run(lines, shared.Alias());
}

VKERN_TARGET_END
