#include "reduce/Pack.cuh"
#include "reduce/Projectors.h"

#include <cub/util_ptx.cuh>

VKERN_TARGET_BEGIN

namespace
{

using reduce::Chunks;

constexpr int kThreads = 256;

// Where there are fewer blocks, lines are cut into chunks. It is the same on any GPU, so sums are.
constexpr Index kFewestBlocks = 1000;
constexpr Index kWantedBlocks = 4224;

/// A team of threads shares a chunk of one line, or of one pack of neighbouring lines.
struct Teams
{
  int size;
  int chunkLength;
  Index count;
  Index perRow; // of those that take packs
};

/// Ends the work on one line.
template <class State>
VKERN_INLINE void settle(const Lines& lines, const Chunks& chunks, Index line, State state)
{
  if (chunks.first)
  {
    chunks.at<State>(blockIdx.y)[line] = state;
    return;
  }
  auto* states = static_cast<State*>(lines.states);
  if (lines.resumes)
  {
    state.add(states[line]);
  }
  if (!lines.result.data)
  {
    states[line] = state;
  }
  else if (const reduce::Alarms alarms = state.deliver(lines, lines.startOf(line)))
  {
    atomicOr(lines.alarms, alarms);
  }
}

/// For all lanes of a warp. The first of each team gets the team's state.
template <class State>
VKERN_INLINE void foldTeam(State& state, int teamSize)
{
  for (int distance = teamSize / 2; distance > 0; distance /= 2)
  {
    state.add(cub::ShuffleDown<32>(state, distance, 31, ~0U));
  }
}

VKERN_INLINE int endOfChunk(const Lines& lines, const Teams& teams)
{
  return static_cast<int>(min((blockIdx.y + 1) * Index{ teams.chunkLength }, lines.length()));
}

template <class T, class Kind>
__global__ void __launch_bounds__(kThreads, 4) foldAlongKernel(
  const __grid_constant__ Lines lines, Teams teams, const __grid_constant__ Chunks chunks)
{
  using State = typename Kind::template State<1>;
  constexpr int kLength = Pack<T>::kLength;
  const Index line = Index{ blockIdx.x } * (kThreads / teams.size) + threadIdx.x / teams.size;
  const int member = threadIdx.x % teams.size;
  State state;
  bool sawSuspect = false;
  if (line < teams.count)
  {
    Index3 start = lines.startOf(line);
    start[0] = blockIdx.y * Index{ teams.chunkLength } + member * kLength;
    sawSuspect = walkPacks<T, typename Kind::Number, 0>(lines.operand, start, teams.size * kLength,
      endOfChunk(lines, teams),
      [&](int place, [[maybe_unused]] auto isWhole, auto sampleAt)
      {
        double weights[kLength] = {};
        if constexpr (State::kIsWeighted)
        {
          weighPack<isWhole>(lines.lengths, place, weights);
        }
        VKERN_UNROLL
        for (int index = 0; index < kLength; ++index)
        {
          auto sample = sampleAt(index);
          sample.place = static_cast<int>(lines.firstPlace) + place + index;
          sample.weight = weights[index];
          state.add(sample, lines);
        }
      });
  }
  if (sawSuspect)
  {
    atomicOr(lines.alarms, reduce::kSentinelSized);
  }
  foldTeam(state, teams.size);
  if (line < teams.count && member == 0)
  {
    settle(lines, chunks, line, state);
  }
}

/// Neighbouring threads take neighbouring packs, so the members of a team lie in different warps.
template <class T, class Kind>
__global__ void __launch_bounds__(kThreads, 4) foldAcrossKernel(
  const __grid_constant__ Lines lines, Teams teams, const __grid_constant__ Chunks chunks)
{
  using State = typename Kind::template State<1>;
  constexpr int kLength = Pack<T>::kLength;
  const int teamsPerBlock = kThreads / teams.size;
  const auto startOf = [&](int teamInBlock)
  {
    const Index team = Index{ blockIdx.x } * teamsPerBlock + teamInBlock;
    const Index row = team < teams.perRow ? 0 : team / teams.perRow;
    return Index3{ 0, (team - row * teams.perRow) * kLength, row };
  };
  const Index3& size = lines.operand.values.size;

  // A row's last pack steps back to be whole, or one slow thread would hold up its block.
  const auto overlapOf = [&](Index column)
  { return size[1] < kLength ? 0 : static_cast<int>(max(column + kLength - size[1], Index{})); };

  State states[kLength];
  bool sawSuspect = false;
  if (Index3 start = startOf(threadIdx.x % teamsPerBlock); start[2] < size[2])
  {
    start[0] = blockIdx.y * Index{ teams.chunkLength } + threadIdx.x / teamsPerBlock;
    start[1] -= overlapOf(start[1]);
    sawSuspect = walkPacks<T, typename Kind::Number, 1>(lines.operand, start, teams.size,
      endOfChunk(lines, teams),
      [&](int place, auto /*isWhole*/, auto sampleAt)
      {
        const double weight = State::kIsWeighted ? lines.lengths.at(place) : 0;
        VKERN_UNROLL
        for (int index = 0; index < kLength; ++index)
        {
          auto sample = sampleAt(index);
          sample.place = static_cast<int>(lines.firstPlace) + place;
          sample.weight = weight;
          states[index].add(sample, lines);
        }
      });
  }
  if (sawSuspect)
  {
    atomicOr(lines.alarms, reduce::kSentinelSized);
  }

  __shared__ cub::Uninitialized<State[kLength][kThreads + 1]> storage;
  auto& shared = storage.Alias();
  VKERN_UNROLL
  for (int index = 0; index < kLength; ++index)
  {
    shared[index][threadIdx.x] = states[index];
  }
  __syncthreads();
  for (int slot = threadIdx.x; slot < teamsPerBlock * kLength; slot += kThreads)
  {
    State state;
    for (int thread = slot / kLength; thread < kThreads; thread += teamsPerBlock)
    {
      state.add(shared[slot % kLength][thread]);
    }
    const Index3 start = startOf(slot / kLength);
    const Index column = start[1] - overlapOf(start[1]) + slot % kLength;
    if (column >= start[1] && column < size[1] && start[2] < size[2])
    {
      settle(lines, chunks, start[2] * size[1] + column, state);
    }
  }
}

template <class State>
__global__ void __launch_bounds__(kThreads)
  joinKernel(const __grid_constant__ Lines lines, int teamSize, Chunks chunks)
{
  const Index line = Index{ blockIdx.x } * (kThreads / teamSize) + threadIdx.x / teamSize;
  State state;
  VKERN_UNROLL_ON_GPU(4)
  for (Index chunk = threadIdx.x % teamSize; line < lines.count() && chunk < chunks.count;
    chunk += teamSize)
  {
    state.add(chunks.at<State>(chunk)[line]);
  }
  foldTeam(state, teamSize);
  if (line < lines.count() && threadIdx.x % teamSize == 0)
  {
    settle(lines, {}, line, state);
  }
}

template <class State>
void join(const Lines& lines, const Chunks& chunks, Stage& stage)
{
  static_assert(sizeof(State) <= reduce::kMaxStateBytes);
  const int teamSize = powerOfTwoWithin(chunks.count / 4, 32);
  joinKernel<State><<<ceilDiv(lines.count(), kThreads / teamSize), kThreads, 0, stage.stream()>>>(
    lines, teamSize, chunks);
}

template <class T, class Kind>
void project(const Lines& lines, Stage& stage)
{
  using State = typename Kind::template State<1>;
  const bool goesAlong = lines.liesAlongMemory() && lines.length() >= Pack<T>::kLength;
  Teams teams{ teamForRow<T>(lines.length()), 0, lines.count(), 0 };
  if (!goesAlong)
  {
    const Index3& size = lines.operand.values.size;
    teams.perRow = ceilDiv(size[1], Pack<T>::kLength);
    teams.count = teams.perRow * size[2];
    const int packsAbreast = powerOfTwoWithin(2 * teams.count - 1, 32);
    teams.size = powerOfTwoWithin(lines.length() / (4 * Pack<T>::kBatch), kThreads / packsAbreast);
  }
  const Index blocks = ceilDiv(teams.count, kThreads / teams.size);
  const Index batchLength = teams.size * Pack<T>::kBatch * (goesAlong ? Pack<T>::kLength : 1);
  const Index wantedChunks = blocks < kFewestBlocks ? kWantedBlocks / blocks : 1;
  const Index chunkLength =
    std::max(roundUp(ceilDiv(lines.length(), wantedChunks), batchLength), 4 * batchLength);
  teams.chunkLength = static_cast<int>(std::min(chunkLength, lines.length()));

  Chunks chunks{ nullptr, ceilDiv(lines.length(), teams.chunkLength),
    lines.count() * Index{ sizeof(State) } };
  chunks.first = chunks.count > 1 ? stage.scratch(chunks.count * chunks.bytesApart) : nullptr;
  const auto kernel = goesAlong ? foldAlongKernel<T, Kind> : foldAcrossKernel<T, Kind>;
  kernel<<<dim3(blocks, chunks.count), kThreads, 0, stage.stream()>>>(lines, teams, chunks);
  if (chunks.first)
  {
    join<State>(lines, chunks, stage);
  }
}

} // namespace

VKERN_TARGET_END

namespace vkern::reduce
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void projectOn<Target::Gpu>(const Lines& lines, Stage& stage)
{
  target::visitProjector(lines,
    [&](auto zero, auto kind) { target::project<decltype(zero), decltype(kind)>(lines, stage); });
  gpu::checkLaunch("launching the projection kernel");
}

template <>
void projectChunksOn<Target::Gpu>(const Lines& lines, const Chunks& chunks, Stage& stage)
{
  target::visitProjector(lines, [&](auto /*zero*/, auto kind)
    { target::join<typename decltype(kind)::template State<1>>(lines, chunks, stage); });
  gpu::checkLaunch("launching the projection kernel");
}

} // namespace vkern::reduce
