// The GPU's loop around BlockCodec: one thread per block, with all its values in registers.
#include "zfp/BlockAccess.h"
#include "zfp/BlockCodec.h"
#include "zfp/CodecKernels.h"
#include "zfp/WarpStream.cuh"

VKERN_TARGET_BEGIN

namespace
{

constexpr int kMostWarps = 4;
constexpr int kMostSharedBytes = 48 * 1024 - sizeof(LineDecodingTable); // what every GPU gives

/// Small blocks take several rounds per thread, which spreads the cost of starting one.
template <int Dims>
constexpr int kRounds = 64 / zfp::valuesPerBlock(Dims);

/// Caps the registers. On an H100, 3D floats run 1 to 2% slower with 4 and 4 to 10% slower with 6.
template <class Scalar, int Dims>
constexpr int kResidentThreadBlocks = Dims < 3 ? 4
  : sizeof(Scalar) == 4                        ? 5
                                               : 3;

/// What both kernels know of the array.
struct Field
{
  View view;
  Index3 blocks;
  Index blockCount;
  bool alignedRows;
  StreamLayout layout;
  int slotWords;

  template <class Scalar, int Dims>
  VKERN_INLINE BlockAccess<Scalar, Dims> block(Index index) const
  {
    return { view, unflatten<Dims>(index, blocks), alignedRows };
  }
};

/// Sets up shared memory, and returns the first of the calling warp's slots.
template <class Table>
VKERN_INLINE Word* prepareSharedMemory(const Field& field)
{
  extern __shared__ Word slots[];
  loadTable<Table>(threadIdx.y * kWarpSize + threadIdx.x, blockDim.y * kWarpSize);
  __syncthreads();
  return slots + threadIdx.y * field.slotWords * kSlotPitch;
}

template <int Dims>
VKERN_INLINE Index firstBlockOfWarp()
{
  return (Index{ blockIdx.x } * blockDim.y + threadIdx.y) * (kRounds<Dims> * kWarpSize);
}

template <class Scalar, int Dims>
__global__ void __launch_bounds__(kMostWarps* kWarpSize, kResidentThreadBlocks<Scalar, Dims>)
  encodeKernel(const Field field, Word* __restrict__ stream)
{
  using Codec = BlockCodec<Scalar, Dims>;
  Word* slots = prepareSharedMemory<typename PlaneEncoder<Codec::N>::Table>(field);
  Index first = firstBlockOfWarp<Dims>();
  VKERN_ROLLED
  for (int round = 0; round < kRounds<Dims> && first < field.blockCount;
    ++round, first += kWarpSize)
  {
    const int count = min(field.blockCount - first, Index{ kWarpSize });
    if (threadIdx.x < count)
    {
      Row<Scalar> rows[Codec::N / 4];
      field.block<Scalar, Dims>(first + threadIdx.x).load(rows, 1);
      Scalar values[Codec::N];
      VKERN_UNROLL
      for (int i = 0; i < Codec::N; ++i)
      {
        values[i] = rows[i / 4].values[i % 4];
      }
      Codec::encode(values, field.layout.blockBits, { slots + threadIdx.x, 0 });
    }
    storeSlots(slots, count, field.layout, stream + (first >> 5) * field.layout.blockBits);
  }

  // The stream ends on a 64-bit word.
  const Index words = ceilDiv(field.blockCount * field.layout.blockBits, kBitsIn<Word>);
  if (blockIdx.x == 0 && threadIdx.x + threadIdx.y == 0 && words % 2 == 1)
  {
    stream[words] = 0;
  }
}

template <class Scalar, int Dims>
__global__ void __launch_bounds__(kMostWarps* kWarpSize, kResidentThreadBlocks<Scalar, Dims>)
  decodeKernel(const Field field, const Word* __restrict__ stream, Index firstBit)
{
  using Codec = BlockCodec<Scalar, Dims>;
  Word* slot = prepareSharedMemory<typename PlaneDecoder<Codec::N>::Table>(field) + threadIdx.x;
  VKERN_UNROLL
  for (int spare = 1; spare <= slotWords(0, Codec::N); ++spare)
  {
    slot[(field.slotWords - spare) * kSlotPitch] = 0;
  }
  Index index = firstBlockOfWarp<Dims>() + threadIdx.x;
  VKERN_ROLLED
  for (int round = 0; round < kRounds<Dims> && index < field.blockCount;
    ++round, index += kWarpSize)
  {
    loadSlot(stream, firstBit + index * field.layout.blockBits, field.layout, slot);
    Scalar values[Codec::N];
    Codec::decode({ slot, 0 }, field.layout.blockBits, values);
    Row<Scalar> rows[Codec::N / 4];
    VKERN_UNROLL
    for (int i = 0; i < Codec::N; ++i)
    {
      rows[i / 4].values[i % 4] = values[i];
    }
    field.block<Scalar, Dims>(index).store(rows, 1);
  }
}

template <class Scalar, int Dims, class Kernel, class... Arguments>
void launch(Kernel kernel, const View& view, const StreamLayout& layout, gpu::Stream queue,
  Arguments... arguments)
{
  const Index3 blocks = zfp::blocksOf(view.size);
  const Field field{ view, blocks, product(blocks), hasAlignedRows<Scalar>(view), layout,
    slotWords(layout.blockBits, zfp::valuesPerBlock(Dims)) };
  const int warpBytes = field.slotWords * kSlotPitch * static_cast<int>(sizeof(Word));
  const int warps = std::min(kMostWarps, kMostSharedBytes / warpBytes);
  const auto grid =
    static_cast<unsigned>(ceilDiv(field.blockCount, warps * kWarpSize * kRounds<Dims>));
  kernel<<<grid, dim3(kWarpSize, warps), warps * warpBytes, queue>>>(field, arguments...);
  gpu::checkLaunch("launching the ZFP kernel");
}

} // namespace

VKERN_TARGET_END

namespace vkern::zfp
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void encodeOn<Target::Gpu>(
  const View& values, const Parameters& parameters, StreamWord* stream, gpu::Stream queue)
{
  visitBlockKind(values.type, parameters.dims,
    [&](auto zero, auto dims)
    {
      using Scalar = decltype(zero);
      constexpr int kDims = decltype(dims)::value;
      target::launch<Scalar, kDims>(target::encodeKernel<Scalar, kDims>, values,
        { stream, 0, parameters.blockBits }, queue, reinterpret_cast<target::Word*>(stream));
    });
}

template <>
void decodeOn<Target::Gpu>(const StreamWord* stream, Index firstBit, const Parameters& parameters,
  const View& values, gpu::Stream queue)
{
  visitBlockKind(values.type, parameters.dims,
    [&](auto zero, auto dims)
    {
      using Scalar = decltype(zero);
      constexpr int kDims = decltype(dims)::value;
      target::launch<Scalar, kDims>(target::decodeKernel<Scalar, kDims>, values,
        { stream, firstBit, parameters.blockBits }, queue,
        reinterpret_cast<const target::Word*>(stream), firstBit);
    });
}

} // namespace vkern::zfp
