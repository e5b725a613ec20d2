#include "runtime/Lanes.h"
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
template <class Word>
__global__ void __launch_bounds__(kThreads)
  markQuadsKernel(const __grid_constant__ MarkJob job, Index words)
{
  const Index item = Index{ blockIdx.x } * kThreads + threadIdx.x;
  if (item >= words)
  {
    return;
  }
  const BlockLayout& layout = job.layout;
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
  BlockLayout layout = job.layout;
  layout.shift = Shift; // known to the compiler from here on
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

/// A warp moves a block, with a thread for each bit of half a word. It loads a few words' values
/// before it stores any.
template <class Word>
__global__ void __launch_bounds__(kThreads) moveKernel(const __grid_constant__ MoveJob job)
{
  constexpr int kHalves = 8;
  const Index block = (Index{ blockIdx.x } * kThreads + threadIdx.x) / kWarpSize;
  if (block >= job.topology.blocks)
  {
    return;
  }
  const BlockLayout& layout = job.topology.layout;
  const View& window = job.window.values;
  const int lane = static_cast<int>(threadIdx.x) % kWarpSize;
  const int halves = 2 * layout.words();
  const auto* masks = reinterpret_cast<const std::uint32_t*>(job.topology.masks) + block * halves;
  const Index3 corner = plus(job.topology.cornerOf(block), layout.stepTo(lane));
  const bool isWhole = layout.liesIn(job.window.box(), job.topology.cornerOf(block));
  Word* dense = static_cast<Word*>(window.data) + job.window.offsetOf(corner);
  Word* packed = job.packed.at<Word>({ job.topology.starts[block] - job.firstPlace, 0, 0 });
  int before = 0;
  for (int first = 0; first < halves; first += kHalves)
  {
    Word values[kHalves];
    Word* targets[kHalves];
    VKERN_UNROLL
    for (int half = 0; half < kHalves; ++half)
    {
      const std::uint32_t active = first + half < halves ? masks[first + half] : 0;
      const Index3 step = layout.stepTo((first + half) * kWarpSize);
      const bool moves =
        (active >> lane & 1) && (isWhole || holds(job.window.box(), plus(corner, step)));
      Word* inDense = dense + window.offsetOf(step);
      Word* inPacked =
        packed + (before + __popc(active & ((1U << lane) - 1))) * job.packed.stride[0];
      values[half] = moves ? *(job.isToDense ? inPacked : inDense) : Word{};
      targets[half] = !moves ? nullptr : job.isToDense ? inDense : inPacked;
      before += __popc(active);
    }
    VKERN_UNROLL
    for (int half = 0; half < kHalves; ++half)
    {
      if (targets[half])
      {
        *targets[half] = values[half];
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

template <class Word>
void mark(const MarkJob& job, gpu::Stream queue)
{
  const int side = job.layout.side();
  const Index words = product(job.layout.blocks.size) * job.layout.words();
  if (hasAlignedQuads<Word>(job.window))
  {
    markQuadsKernel<Word><<<groupsFor(words), kThreads, 0, queue>>>(job, words);
    return;
  }
  const auto kernel = side == 4 ? markRowsKernel<Word, 2>
    : side == 8                 ? markRowsKernel<Word, 3>
                                : markRowsKernel<Word, 4>;
  kernel<<<groupsFor(words * side), kThreads, 0, queue>>>(job, words * side);
}

} // namespace

VKERN_TARGET_END

namespace vkern::sparse
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void markOn<Target::Gpu>(const MarkJob& job, gpu::Stream queue)
{
  visitWord(job.window.values.type, [&](auto zero) { target::mark<decltype(zero)>(job, queue); });
  gpu::checkLaunch("launching the kernel that finds active voxels");
}

template <>
void moveOn<Target::Gpu>(const MoveJob& job, gpu::Stream queue)
{
  const unsigned groups = target::groupsFor(job.topology.blocks * target::kWarpSize);
  visitWord(job.packed.type, [&](auto zero)
    { target::moveKernel<decltype(zero)><<<groups, target::kThreads, 0, queue>>>(job); });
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
