#include "reduce/Pack.cuh"
#include "reduce/Summarizer.h"

#include <cub/block/block_reduce.cuh>

VKERN_TARGET_BEGIN

namespace
{

using reduce::Summary;

constexpr int kThreads = 256;

// A multiple of an H100's 132 multiprocessors, and fixed, so that sums are the same on any GPU.
constexpr int kMaxBlocks = 792;
constexpr int kBatchesPerSegment = 8;

/// Rows are cut into segments. A team of neighbouring threads takes one segment after another.
struct Segments
{
  int team;
  int length;
  unsigned perRow;
  unsigned count;
};

/// For all threads of the block. The first one writes.
VKERN_INLINE void writeMerged(const Summary& own, Summary* merged)
{
  using Reduce = cub::BlockReduce<Summary, kThreads>;
  __shared__ typename Reduce::TempStorage storage;
  const Summary all = Reduce(storage).Reduce(own,
    [](Summary first, const Summary& second)
    {
      first.include(second);
      return first;
    });
  if (threadIdx.x == 0)
  {
    *merged = all;
  }
}

/// The pack begins at `first` in the tile, and at `place` in its row.
template <int Length, class Number, class SampleAt>
VKERN_INLINE void addWholePack(Summarizer<Number, 1>& state, const reduce::ReductionJob& job,
  unsigned first, int place, double area, SampleAt sampleAt)
{
  Sample<Number, 1> lowest = sampleAt(0);
  lowest.place = first;
  Number highest = lowest.value;
  std::conditional_t<std::is_same_v<Number, std::int32_t>, Number, double> sum = lowest.value;
  state.beginRun(lowest.value, Length, job);
  state.addInRun(lowest, job);
  VKERN_UNROLL
  for (int index = 1; index < Length; ++index)
  {
    const Sample<Number, 1> sample = sampleAt(index);
    state.addInRun(sample, job);
    sum += sample.value;
    lowest.value = smaller(lowest.value, sample.value);
    highest = larger(highest, sample.value);
  }
  state.addExtremes(lowest, highest);

  const reduce::Weights& lengths = job.weights[0];
  if (!lengths.table && place > 0 && place + Length - 1 < static_cast<int>(lengths.lastPlace))
  {
    const double weight = lengths.inner * area;
    state.weigh(sum, weight, Length * weight);
    return;
  }
  double weights[Length];
  weighPack<true>(lengths, place, weights);
  VKERN_UNROLL
  for (int index = 0; index < Length; ++index)
  {
    state.weigh(sampleAt(index).value, weights[index] * area, weights[index] * area);
  }
}

/// The extreme of a whole pack is noted at the pack's start, and found again from there.
template <class T, class Number>
VKERN_INLINE int placeOf(const View& values, Number extreme, unsigned noted)
{
  const unsigned row = noted / static_cast<unsigned>(values.size[0]);
  const auto rowsPerLayer = static_cast<unsigned>(values.size[1]);
  const T* value =
    values.at<T>({ noted - row * values.size[0], row % rowsPerLayer, row / rowsPerLayer });
  int index = 0;
  while (index + 1 < Pack<T>::kLength && value[index] != extreme)
  {
    ++index;
  }
  return noted + index;
}

template <class T>
__global__ void __launch_bounds__(kThreads, 3) summarizeKernel(
  const __grid_constant__ reduce::ReductionJob job, Segments segments, Summary* ofBlocks)
{
  using Number = NarrowOf<T>;
  constexpr int kLength = Pack<T>::kLength;
  const auto rowLength = static_cast<int>(job.operand.values.size[0]);
  const auto rowsPerLayer = static_cast<unsigned>(job.operand.values.size[1]);
  const int member = threadIdx.x % segments.team;
  Summarizer<Number, 1> state;
  for (unsigned segment = (blockIdx.x * kThreads + threadIdx.x) / segments.team;
    segment < segments.count; segment += gridDim.x * kThreads / segments.team)
  {
    const unsigned row = segment / segments.perRow;
    const int begin = (segment - row * segments.perRow) * segments.length;
    const Index3 start{ begin + member * kLength, row % rowsPerLayer, row / rowsPerLayer };
    const double area = job.weights[1].at(start[1]) * job.weights[2].at(start[2]);
    walkPacks<T, Number, 0>(job.operand, start, segments.team * kLength,
      min(begin + segments.length, rowLength),
      [&](int place, auto isWhole, auto sampleAt)
      {
        const unsigned first = row * rowLength + place;
        if constexpr (isWhole)
        {
          addWholePack<kLength>(state, job, first, place, area, sampleAt);
        }
        else
        {
          double weights[kLength];
          weighPack<false>(job.weights[0], place, weights);
          VKERN_UNROLL
          for (int index = 0; index < kLength; ++index)
          {
            Sample<Number, 1> sample = sampleAt(index);
            sample.place = first + index;
            sample.weight = weights[index] * area;
            state.addSums(sample, job);
            state.addExtremes(sample, sample.value);
          }
        }
      });
  }
  if (state.present.count > 0)
  {
    state.lowest.place = placeOf<T>(job.operand.values, state.lowest.value, state.lowest.place);
    state.turnedHighest.place = placeOf<T>(job.operand.values,
      Order<Number>(true)(state.turnedHighest.value), state.turnedHighest.place);
  }
  writeMerged(state.template summary<WideOf<T>>(), ofBlocks + blockIdx.x);
}

__global__ void __launch_bounds__(kThreads)
  mergeKernel(const Summary* parts, int count, Summary* merged)
{
  Summary own;
  for (int part = threadIdx.x; part < count; part += kThreads)
  {
    own.include(parts[part]);
  }
  writeMerged(own, merged);
}

template <class T>
void summarize(const reduce::ReductionJob& job, Summary* summary, Stage& stage)
{
  const Index3& size = job.operand.values.size;
  Segments segments{ teamForRow<T>(size[0]), 32 * kBatchesPerSegment * kBytesInFlight / sizeof(T) };
  segments.perRow = ceilDiv(size[0], segments.length);
  segments.count = segments.perRow * size[1] * size[2];
  const int blocks = std::min<Index>(ceilDiv(segments.count, kThreads / segments.team), kMaxBlocks);
  auto* ofBlocks = static_cast<Summary*>(stage.scratch(blocks * Index{ sizeof(Summary) }));
  summarizeKernel<T><<<blocks, kThreads, 0, stage.stream()>>>(job, segments, ofBlocks);
  mergeKernel<<<1, kThreads, 0, stage.stream()>>>(ofBlocks, blocks, summary);
  gpu::checkLaunch("launching the reduction kernel");
}

} // namespace

VKERN_TARGET_END

namespace vkern::reduce
{

template <>
void summarizeOn<Target::Gpu>(const ReductionJob& job, Summary* summary, Stage& stage)
{
  visit(job.operand.values.type,
    [&](auto zero) { VKERN_TARGET_NAMESPACE::summarize<decltype(zero)>(job, summary, stage); });
}

} // namespace vkern::reduce
