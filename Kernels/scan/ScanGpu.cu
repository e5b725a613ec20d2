#include "scan/ScanAlong.cuh"

VKERN_TARGET_BEGIN

namespace
{

using reduce::Chunks;

constexpr int kThreads = 256;

// Where there are fewer lines, they are cut into chunks and read twice. These are the same on any
// GPU, so that sums are.
constexpr Index kFewestLines = 32768;
constexpr Index kWantedThreads = 270336;
constexpr Index kMaxChunks = 32768;
constexpr Index kShortestChunk = 64;

// Shorter lines that cannot share a tile are taken side by side.
constexpr Index kShortestLineAlone = 512;

/// A thread scans one chunk of one line, beside those of its neighbours. Without `hasPrefixes`, it
/// only finds each chunk's state.
template <class Kind>
__global__ void __launch_bounds__(kThreads, 3) scanAcrossKernel(
  const __grid_constant__ Lines lines, Chunks chunks, Index chunkLength, bool hasPrefixes)
{
  using Number = typename Kind::Number;
  using Scanner = GroupScanner<Kind, Number>;
  using State = typename Scanner::State;
  constexpr int kGroups = Scanner::kHasFactors ? 1 : 2;
  constexpr int kLength = Scanner::kLength;
  const Index thread = Index{ blockIdx.x } * kThreads + threadIdx.x;
  const Index chunk = thread < lines.count() ? 0 : thread / lines.count();
  const Index line = thread - chunk * lines.count();
  const bool isIdle = chunk >= chunks.count;
  Scanner scanner;
  if (hasPrefixes && !isIdle && (chunks.count > 1 || lines.resumes))
  {
    scanner.state = chunks.at<State>(chunk)[line];
  }
  StridedRun run{ lines.startOf(line), 1, 0 };
  run.start[0] = chunk * chunkLength;
  run.count = isIdle ? 0 : static_cast<int>(min(chunkLength, lines.length() - run.start[0]));
  for (int left = static_cast<int>(min(chunkLength, lines.length())); left > 0;
    left -= kGroups * kLength, run = run.from(kGroups * kLength))
  {
    Group<Number> values[kGroups];
    Group<Number> factors{};
    loadRun<Number, kGroups * kLength>(lines.operand.values, run,
      [&](int index, Number value) { values[index / kLength].values[index % kLength] = value; });
    if constexpr (Scanner::kHasFactors)
    {
      loadRun<Number, kLength>(
        lines.factors.values, run, [&](int index, Number value) { factors.values[index] = value; });
    }
    VKERN_UNROLL
    for (int group = 0; group < kGroups; ++group)
    {
      if (const StridedRun part = run.from(group * kLength); part.count > 0)
      {
        scanner.template scan<true>(lines, part, part.start[0], INT_MAX, 0, values[group], factors);
      }
    }
    __syncthreads(); // so warps that share a sector of an unaligned row write it together
    if (hasPrefixes && lines.result.data)
    {
      storeRun<Number, kGroups * kLength>(lines.result, run,
        [&](int index) { return values[index / kLength].values[index % kLength]; });
    }
  }
  if (!hasPrefixes && !isIdle)
  {
    chunks.at<State>(chunk)[line] = scanner.state;
  }
  if (hasPrefixes && lines.states && chunk + 1 == chunks.count)
  {
    static_cast<State*>(lines.states)[line] = scanner.state;
  }
  if (hasPrefixes && lines.result.data)
  {
    scanner.raiseAlarms(lines);
  }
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
  static_assert(sizeof(State) <= reduce::kMaxStateBytes);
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
    lines.count() < kFewestLines ? std::min(kWantedThreads / lines.count(), kMaxChunks) : 1;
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

template <class Scan>
void scanAlong(const Lines& lines, Stage& stage)
{
  using Tiles = LookBack<typename Scan::State>;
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
  scanAlongKernel<Scan><<<blocks, Scan::kThreads, 0, stage.stream()>>>(
    lines, { linesPerTile, tilesPerLine, Tiles(slots, blocks) });
}

template <class Kind>
void scan(const Lines& lines, Stage& stage)
{
  if (!lines.liesAlongMemory() || (!canShareTiles(lines) && lines.length() < kShortestLineAlone))
  {
    return scanAcross<Kind>(lines, stage);
  }
  if constexpr (std::is_same_v<typename Kind::Number, double>)
  {
    const auto holdsFloats = [](const View& view)
    { return !view.data || view.type == ScalarType::Float32; };
    if (holdsFloats(lines.operand.values) && holdsFloats(lines.factors.values) &&
      holdsFloats(lines.result))
    {
      return scanAlong<ScanAlong<Kind, float>>(lines, stage);
    }
  }
  scanAlong<ScanAlong<Kind, typename Kind::Number>>(lines, stage);
}

constexpr int kGapsPerWarp = 32 * Group<double>::kLength;

template <class Number>
__global__ void __launch_bounds__(kThreads) restoreGapsKernel(const __grid_constant__ Lines lines)
{
  constexpr int kLength = Group<Number>::kLength;
  const Index warp = (Index{ blockIdx.x } * kThreads + threadIdx.x) / 32;
  const Index warpsPerLine = ceilDiv(lines.length(), kGapsPerWarp);
  if (warp >= warpsPerLine * lines.count())
  {
    return;
  }
  StridedRun run{ lines.startOf(warp / warpsPerLine), 32, 0 };
  run.start[0] = warp % warpsPerLine * kGapsPerWarp + threadIdx.x % 32;
  run.count = static_cast<int>(min((lines.length() - run.start[0] + 31) >> 5, Index{ kLength }));
  Group<Number> group;
  loadRun<Number, kLength>(
    lines.operand.values, run, [&](int index, Number value) { group.values[index] = value; });
  bool sawSuspect = false;
  const unsigned present = group.presence(lines.operand, run, sawSuspect);
  VKERN_UNROLL
  for (int index = 0; index < kLength; ++index)
  {
    if (!(present >> index & 1))
    {
      storeRun<Number, 1>(lines.result, run.from(index),
        [&](int) { return gapFor(Sample<Number, 1>{ group.values[index], false }, lines); });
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
int linesPerStateOn<Target::Gpu>()
{
  return 1;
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
