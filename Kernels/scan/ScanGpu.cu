#include "scan/ScanAlong.cuh"

VKERN_TARGET_BEGIN

namespace
{

using reduce::Chunks;

constexpr int kThreads = 128;

// Where there are fewer lines, they are cut into chunks and read twice. These are the same on any
// GPU, so that sums are.
constexpr Index kFewestLines = 32768;
constexpr Index kWantedThreads = 270336;
constexpr Index kMostChunks = 32768;
constexpr Index kShortestChunk = 64;

// Shorter lines that cannot share a tile are taken side by side.
constexpr Index kShortestLineAlone = 512;

/// A thread scans one chunk of one line, beside those of its neighbours. Without `hasPrefixes`, it
/// only finds each chunk's state.
template <class Kind>
__global__ void __launch_bounds__(kThreads, 5) scanAcrossKernel(
  const __grid_constant__ Lines lines, Chunks chunks, Index chunkLength, bool hasPrefixes)
{
  using Number = typename Kind::Number;
  using State = typename Kind::template State<1>;
  constexpr int kRun = State::kExtra == Extra::Factors ? 8 : 16;
  const Index thread = Index{ blockIdx.x } * kThreads + threadIdx.x;
  const Index chunk = thread < lines.count() ? 0 : thread / lines.count();
  const Index line = thread - chunk * lines.count();
  if (chunk >= chunks.count)
  {
    return;
  }
  State state =
    hasPrefixes && (chunks.count > 1 || lines.resumes) ? chunks.at<State>(chunk)[line] : State{};
  bool sawSuspect = false;
  bool isAlarming = false;
  Run run{ lines.startOf(line), 1, 0 };
  const Index end = min((chunk + 1) * chunkLength, lines.length());
  for (run.start[0] = chunk * chunkLength; run.start[0] < end; run.start[0] += kRun)
  {
    run.count = static_cast<int>(min(end - run.start[0], Index{ kRun }));
    Number values[kRun];
    double factors[kRun] = {};
    unsigned present = loadRun(lines.operand, run, values, sawSuspect);
    if constexpr (State::kExtra == Extra::Factors)
    {
      present &= loadRun(lines.factors, run, factors, sawSuspect);
    }
    VKERN_UNROLL
    for (int index = 0; index < kRun; ++index)
    {
      const auto sample = sampleAt<State>(
        lines, run.start[0] + index, values[index], factors[index], present >> index & 1);
      values[index] = advance(state, sample, lines, isAlarming);
    }
    if (hasPrefixes && lines.result.data)
    {
      storeRun(lines.result, run, values);
    }
  }
  if (!hasPrefixes)
  {
    chunks.at<State>(chunk)[line] = state;
    return;
  }
  if (lines.states && end == lines.length())
  {
    static_cast<State*>(lines.states)[line] = state;
  }
  raiseAlarms<State>(lines, sawSuspect, isAlarming && lines.result.data);
}

/// A block takes a line, and each of its threads a run of the line's chunks.
template <class State, int Threads>
__global__ void __launch_bounds__(Threads)
  joinKernel(const __grid_constant__ Lines lines, Chunks chunks)
{
  const Index line = blockIdx.x;
  const Index perThread = ceilDiv(chunks.count, Threads);
  const Index first = threadIdx.x * perThread;
  const Index end = min(first + perThread, chunks.count);
  State state;
  VKERN_UNROLL_ON_GPU(4)
  for (Index chunk = first; chunk < end; ++chunk)
  {
    state.add(chunks.at<State>(chunk)[line]);
  }
  using Scan = cub::BlockScan<State, Threads, cub::BLOCK_SCAN_WARP_SCANS>;
  __shared__ typename Scan::TempStorage storage;
  Scan(storage).ExclusiveScan(state, state,
    lines.resumes ? static_cast<const State*>(lines.states)[line] : State{}, Followed());
  for (Index chunk = first; chunk < end; ++chunk)
  {
    const State own = chunks.at<State>(chunk)[line];
    chunks.at<State>(chunk)[line] = state;
    state.add(own);
  }
}

template <class State>
void join(const Lines& lines, const Chunks& chunks, Stage& stage)
{
  static_assert(sizeof(State) <= reduce::kMostStateBytes);
  if (chunks.count > 256)
  {
    joinKernel<State, 512><<<lines.count(), 512, 0, stage.stream()>>>(lines, chunks);
  }
  else
  {
    joinKernel<State, 32><<<lines.count(), 32, 0, stage.stream()>>>(lines, chunks);
  }
}

template <class Kind>
void scanAcross(const Lines& lines, Stage& stage)
{
  using State = typename Kind::template State<1>;
  const Index wanted =
    lines.count() < kFewestLines ? std::min(kWantedThreads / lines.count(), kMostChunks) : 1;
  const Index chunkLength = roundUp(ceilDiv(lines.length(), wanted), kShortestChunk);
  Chunks chunks{ lines.states, ceilDiv(lines.length(), chunkLength),
    lines.count() * Index{ sizeof(State) } };
  const Index blocks = ceilDiv(chunks.count * lines.count(), kThreads);
  if (chunks.count > 1)
  {
    chunks.first = stage.scratch(chunks.count * chunks.bytesApart);
    scanAcrossKernel<Kind>
      <<<blocks, kThreads, 0, stage.stream()>>>(lines, chunks, chunkLength, false);
    join<State>(lines, chunks, stage);
  }
  scanAcrossKernel<Kind><<<blocks, kThreads, 0, stage.stream()>>>(lines, chunks, chunkLength, true);
}

bool canShareTiles(const Lines& lines)
{
  const auto isGapless = [&](const View& view)
  { return !view.data || view.stride[1] == view.stride[0] * lines.length(); };
  return !lines.states && lines.operand.values.size[2] == 1 && isGapless(lines.operand.values) &&
    isGapless(lines.operand.flags) && isGapless(lines.factors.values) &&
    isGapless(lines.factors.flags) && isGapless(lines.result);
}

template <class Kind>
void scan(const Lines& lines, Stage& stage)
{
  using Scan = ScanAlong<Kind>;
  using Tiles = LookBack<typename Scan::State>;
  if (!lines.liesAlongMemory() || (!canShareTiles(lines) && lines.length() < kShortestLineAlone))
  {
    return scanAcross<Kind>(lines, stage);
  }
  const int linesPerTile =
    canShareTiles(lines) ? std::max<Index>(Scan::kTile / lines.length(), 1) : 1;
  const unsigned tilesPerLine = ceilDiv(lines.length(), Scan::kTile);
  const Index blocks = ceilDiv(lines.count(), linesPerTile) * tilesPerLine;
  void* slots = nullptr;
  if (tilesPerLine > 1)
  {
    slots = stage.scratch(Tiles::bytesFor(blocks));
    stage.clear(slots, Tiles::bytesFor(blocks));
  }
  scanAlongKernel<Kind><<<blocks, Scan::kThreads, 0, stage.stream()>>>(
    lines, { linesPerTile, tilesPerLine, Tiles(slots, blocks) });
}

constexpr int kGapsPerWarp = 256;

template <class Number>
__global__ void __launch_bounds__(kThreads) restoreGapsKernel(const __grid_constant__ Lines lines)
{
  constexpr int kRun = kGapsPerWarp / 32;
  const Index warp = (Index{ blockIdx.x } * kThreads + threadIdx.x) / 32;
  const Index warpsPerLine = ceilDiv(lines.length(), 32 * kRun);
  if (warp >= warpsPerLine * lines.count())
  {
    return;
  }
  Run run{ lines.startOf(warp / warpsPerLine), 32, 0 };
  run.start[0] = warp % warpsPerLine * 32 * kRun + threadIdx.x % 32;
  run.count = static_cast<int>(min((lines.length() - run.start[0] + 31) >> 5, Index{ kRun }));
  Number values[kRun];
  bool sawSuspect = false;
  const unsigned present = loadRun(lines.operand, run, values, sawSuspect);
  VKERN_UNROLL
  for (int index = 0; index < kRun; ++index)
  {
    if (index < run.count && !(present >> index & 1))
    {
      const Number gap[] = { gapFor(Sample<Number, 1>{ values[index], false }) };
      storeRun(
        lines.result, { { run.start[0] + 32 * index, run.start[1], run.start[2] }, 0, 1 }, gap);
    }
  }
}

} // namespace

VKERN_TARGET_END

namespace vkern::reduce
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void scanOn<Target::Gpu>(const Lines& lines, Stage& stage)
{
  target::visitScanner(lines, [&](auto kind) { target::scan<decltype(kind)>(lines, stage); });
  gpu::checkLaunch("launching the scan kernel");
}

template <>
void scanChunksOn<Target::Gpu>(const Lines& lines, const Chunks& chunks, Stage& stage)
{
  target::visitScanner(lines, [&](auto kind)
    { target::join<typename decltype(kind)::template State<1>>(lines, chunks, stage); });
  gpu::checkLaunch("launching the scan kernel");
}

template <>
void restoreGapsOn<Target::Gpu>(const Lines& lines, Stage& stage)
{
  const Index blocks =
    ceilDiv(ceilDiv(lines.length(), target::kGapsPerWarp) * lines.count(), target::kThreads / 32);
  visit(lines.result.type,
    [&](auto zero)
    {
      target::restoreGapsKernel<target::WideOf<decltype(zero)>>
        <<<blocks, target::kThreads, 0, stage.stream()>>>(lines);
    });
  gpu::checkLaunch("launching the scan kernel");
}

} // namespace vkern::reduce
