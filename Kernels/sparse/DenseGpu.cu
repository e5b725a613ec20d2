#include "simd/Lanes.h"
#include "sparse/DenseKernels.h"

VKERN_TARGET_BEGIN

namespace
{

using namespace sparse;

constexpr int kThreads = 256;
constexpr int kWarpSize = 32;
constexpr int kQuad = 4; // every block's rows are whole quads

template <class Word>
struct alignas(std::min<std::size_t>(kQuad * sizeof(Word), 16)) Quad
{
  Word values[kQuad];
};

unsigned groupsFor(Index threads)
{
  return static_cast<unsigned>(ceilDiv(threads, kThreads));
}

/// The same layout, whose shift the compiler now knows.
template <int Shift>
VKERN_INLINE BlockLayout withShift(BlockLayout layout)
{
  layout.shift = Shift;
  return layout;
}

/// Whether each block's rows can be loaded as quads.
template <class Word>
bool hasAlignedQuads(const Window& window)
{
  const auto isAligned = [](Index values)
  { return values * sizeof(Word) % alignof(Quad<Word>) == 0; };
  const auto address = static_cast<Index>(reinterpret_cast<std::uintptr_t>(window.values.data));
  return window.values.stride[0] == 1 && isAligned(window.values.stride[1]) &&
    isAligned(window.values.stride[2]) && isAligned(address / sizeof(Word) - window.origin[0]);
}

/// A thread makes one word of a mask, from sixteen loads that are all in flight together.
template <class Word, int Shift>
__global__ void __launch_bounds__(kThreads)
  markQuadsKernel(const __grid_constant__ MarkJob job, Index words)
{
  const Index item = Index{ blockIdx.x } * kThreads + threadIdx.x;
  if (item >= words)
  {
    return;
  }
  const BlockLayout layout = withShift<Shift>(job.layout);
  const int word = static_cast<int>(item) & (layout.words() - 1);
  const Index3 corner = layout.cornerOf(item >> layout.wordShift());
  const Word* first = static_cast<const Word*>(job.window.values.data) +
    job.window.offsetOf(plus(corner, layout.stepTo(word * kWordBits)));
  const auto at = [&](int bit) { return first + job.window.values.offsetOf(layout.stepTo(bit)); };
  const MaskWord present = layout.bitsIn(layout.domain, corner, word);
  MaskWord inside = 0;
  if (present == ~MaskWord{})
  {
    VKERN_UNROLL
    for (int bit = 0; bit < kWordBits; bit += kQuad)
    {
      const Quad<Word> quad = *reinterpret_cast<const Quad<Word>*>(at(bit));
      VKERN_UNROLL
      for (int x = 0; x < kQuad; ++x)
      {
        inside |= MaskWord{ job.selector.isInside(quad.values[x]) } << (bit + x);
      }
    }
  }
  else
  {
    forEachBit(
      present, [&](int bit) { inside |= MaskWord{ job.selector.isInside(*at(bit)) } << bit; });
  }
  const MaskWord active = (job.selector.takesInside ? inside : ~inside) & present;
  job.masks[item] = job.isFirst ? active : active | job.masks[item];
}

/// For any strides. A warp lies along x, and each thread goes down the rows of one word, so that
/// every load is coalesced. Then the threads of a block's row join their bits.
template <class Word, int Shift>
__global__ void __launch_bounds__(kThreads)
  markRowsKernel(const __grid_constant__ MarkJob job, Index threads)
{
  constexpr int kSide = 1 << Shift;
  constexpr int kWords = kSide * kSide * kSide / kWordBits;
  const Index thread = Index{ blockIdx.x } * kThreads + threadIdx.x;
  const BlockLayout layout = withShift<Shift>(job.layout);
  const Index columns = layout.blocks.size[0] * kSide;
  const Index line = thread / columns;
  const Index column = thread - line * columns;
  const int x = static_cast<int>(column) % kSide;
  const int word = static_cast<int>(line % kWords);
  const Key key = line / kWords * layout.blocks.size[0] + column / kSide;
  const Index3 voxel = plus(layout.cornerOf(key), layout.stepTo(word * kWordBits + x));
  const Word* first = static_cast<const Word*>(job.window.values.data) + job.window.offsetOf(voxel);
  const bool isWhole = holds(layout.domain, voxel) &&
    holds(layout.domain, plus(voxel, layout.stepTo(kWordBits - kSide)));
  const auto bitAt = [&](int bit)
  {
    const Word value = first[job.window.values.offsetOf(layout.stepTo(bit))];
    return MaskWord{ job.selector.isInside(value) == job.selector.takesInside } << bit;
  };
  MaskWord active = 0;
  if (isWhole)
  {
    VKERN_UNROLL
    for (int bit = 0; bit < kWordBits; bit += kSide)
    {
      active |= bitAt(bit);
    }
  }
  for (int bit = 0; bit < kWordBits && !isWhole; bit += kSide)
  {
    active |= holds(layout.domain, plus(voxel, layout.stepTo(bit))) ? bitAt(bit) : 0;
  }
  active <<= x;
  VKERN_UNROLL
  for (int distance = 1; distance < kSide; distance *= 2)
  {
    active |= __shfl_xor_sync(~0U, active, distance);
  }
  if (x == 0 && thread < threads)
  {
    MaskWord& mask = job.masks[key * kWords + word];
    mask = job.isFirst ? active : active | mask;
  }
}

/// A warp moves a block, with a thread for each bit of half a word. It loads four halves' values
/// before it stores any. More would cost registers, and gain nothing.
template <class Word, int Shift, bool IsToDense>
__global__ void __launch_bounds__(kThreads) moveKernel(const __grid_constant__ MoveJob job)
{
  constexpr int kHalves = (1 << 3 * Shift) / kWarpSize;
  constexpr int kBatch = kHalves < 4 ? kHalves : 4;
  const Index block = (Index{ blockIdx.x } * kThreads + threadIdx.x) / kWarpSize;
  if (block >= job.topology.blocks)
  {
    return;
  }
  const BlockLayout layout = withShift<Shift>(job.topology.layout);
  const View& window = job.window.values;
  const int lane = static_cast<int>(threadIdx.x) % kWarpSize;
  const auto* masks = reinterpret_cast<const std::uint32_t*>(job.topology.masks) + block * kHalves;
  const Index3 corner = job.topology.cornerOf(block);
  const bool isWhole = layout.liesIn(job.window.box(), corner);
  Word* packed = job.packed.at<Word>({ job.topology.starts[block] - job.firstPlace, 0, 0 });
  const int stride = static_cast<int>(job.packed.stride[0]);
  VKERN_ROLLED
  for (int first = 0, before = 0; first < kHalves; first += kBatch)
  {
    const Index3 voxel = plus(corner, layout.stepTo(first * kWarpSize + lane));
    Word* dense = static_cast<Word*>(window.data) + job.window.offsetOf(voxel);
    const auto inDense = [&](int half) -> Word&
    { return dense[window.offsetOf(layout.stepTo(half * kWarpSize))]; };
    std::uint32_t inWindow = isWhole ? ~0U : 0;
    VKERN_ROLLED
    for (int half = 0; half < kBatch && !isWhole; ++half)
    {
      inWindow |= holds(job.window.box(), plus(voxel, layout.stepTo(half * kWarpSize))) << half;
    }
    Word values[kBatch];
    int places[kBatch];
    VKERN_UNROLL
    for (int half = 0; half < kBatch; ++half)
    {
      const std::uint32_t active = masks[first + half];
      const int place = (before + __popc(active & ((1U << lane) - 1))) * stride;
      places[half] = active >> lane & inWindow >> half & 1 ? place : -1;
      values[half] = places[half] < 0 ? Word{} : IsToDense ? packed[place] : inDense(half);
      before += __popc(active);
    }
    VKERN_UNROLL
    for (int half = 0; half < kBatch; ++half)
    {
      if (places[half] >= 0)
      {
        (IsToDense ? inDense(half) : packed[places[half]]) = values[half];
      }
    }
  }
}

template <class Word>
__global__ void __launch_bounds__(kThreads)
  fillKernel(const __grid_constant__ View values, Word bits)
{
  if (const Index item = Index{ blockIdx.x } * kThreads + threadIdx.x; item < product(values.size))
  {
    *values.at<Word>(unflatten(item, values.size)) = bits;
  }
}

/// Calls `function` with a zero of the values' word, and the layout's shift as a constant.
template <class Function>
void visitWordAndShift(ScalarType type, const BlockLayout& layout, Function function)
{
  visitWord(type,
    [&](auto zero)
    {
      layout.shift == 2     ? function(zero, std::integral_constant<int, 2>())
        : layout.shift == 3 ? function(zero, std::integral_constant<int, 3>())
                            : function(zero, std::integral_constant<int, 4>());
    });
}

template <class Word, int Shift>
void mark(const MarkJob& job, gpu::Stream queue)
{
  const Index words = product(job.layout.blocks.size) * job.layout.words();
  const bool hasQuads = hasAlignedQuads<Word>(job.window);
  const Index threads = hasQuads ? words : words << Shift;
  const auto kernel = hasQuads ? markQuadsKernel<Word, Shift> : markRowsKernel<Word, Shift>;
  kernel<<<groupsFor(threads), kThreads, 0, queue>>>(job, threads);
}

template <class Word, int Shift>
void move(const MoveJob& job, gpu::Stream queue)
{
  const auto kernel =
    job.isToDense ? moveKernel<Word, Shift, true> : moveKernel<Word, Shift, false>;
  kernel<<<groupsFor(job.topology.blocks * kWarpSize), kThreads, 0, queue>>>(job);
}

} // namespace

VKERN_TARGET_END

namespace vkern::sparse
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void markOn<Target::Gpu>(const MarkJob& job, gpu::Stream queue)
{
  target::visitWordAndShift(job.window.values.type, job.layout, [&](auto zero, auto shift)
    { target::mark<decltype(zero), decltype(shift)::value>(job, queue); });
  gpu::checkLaunch("launching the kernel that finds active voxels");
}

template <>
void moveOn<Target::Gpu>(const MoveJob& job, gpu::Stream queue)
{
  target::visitWordAndShift(job.packed.type, job.topology.layout, [&](auto zero, auto shift)
    { target::move<decltype(zero), decltype(shift)::value>(job, queue); });
  gpu::checkLaunch("launching the kernel that moves active voxels");
}

template <>
void fillOn<Target::Gpu>(const View& values, std::uint64_t bits, gpu::Stream queue)
{
  const unsigned groups = target::groupsFor(product(values.size));
  visitWord(values.type, [&](auto zero)
    { target::fillKernel<decltype(zero)><<<groups, target::kThreads, 0, queue>>>(values, bits); });
  gpu::checkLaunch("launching the kernel that writes the background");
}

} // namespace vkern::sparse
