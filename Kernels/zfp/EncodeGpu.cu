// The GPU's loop around the block encoder.
#include "zfp/BlockGrid.cuh"
#include "zfp/Masking.h"
#include "zfp/Packing.cuh"

VKERN_TARGET_BEGIN

namespace
{

/// Each group has room for its blocks at their longest in `groups`, which at a fixed rate is the
/// stream.
template <class Kind>
VKERN_BLOCK_KERNEL(Kind, Kind::kIsReversible ? 1 : 0)
encodeKernel(const __grid_constant__ BlockGrid<Kind> grid, Word* __restrict__ groups)
{
  constexpr int kTeam = Kind::kDims == 3 ? 8 : Kind::kDims == 2 ? 4 : 1;
  grid.template forEachGroup<typename PlaneEncoder<Kind::kValues>::Table>(
    [&](Index group, int count, Word* slots)
    {
      const Index block = group * kWarpSize + threadIdx.x;
      unsigned length = 0;
      if (threadIdx.x < count)
      {
        typename Kind::Scalar values[Kind::kValues];
        grid.values.load(block, values);
        if constexpr (Kind::kTakesGuard)
        {
          if (grid.guard.isActive)
          {
            Masking<Kind>::fill(values, grid.guard);
          }
        }
        length = BlockCodec<Kind>::encode(values, grid.parameters, { slots + threadIdx.x, 0 });
      }
      Word* place = groups + group * grid.layout.blockBits;
      if (grid.isFixedRate())
      {
        storeSlots(slots, count, grid.layout, place);
        return;
      }
      const unsigned total = joinSlots<kTeam>(slots, length, place);
      if (threadIdx.x < count)
      {
        grid.stream.lengths[block] = length;
      }
      if (threadIdx.x == 0)
      {
        grid.stream.starts[group] = total;
      }
    });

  if (blockIdx.x == 0 && threadIdx.x + threadIdx.y == 0)
  {
    if (grid.isFixedRate())
    {
      endOnStreamWord(groups, grid.blockCount * grid.layout.blockBits);
    }
    else
    {
      grid.stream.starts[ceilDiv(grid.blockCount, kWarpSize)] = 0;
    }
  }
}

} // namespace

VKERN_TARGET_END

namespace vkern::zfp
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void encodeOn<Target::Gpu>(const View& values, const Coding& coding, const Records& stream,
  void* workspace, gpu::Stream queue)
{
  const bool isFixedRate = coding.parameters.blockBits > 0;
  visitBlockKind(values.type, coding.parameters,
    [&](auto kind)
    {
      using Kind = decltype(kind);
      target::BlockGrid<Kind>(values, coding, stream, 0)
        .launch(target::encodeKernel<Kind>, queue,
          static_cast<target::Word*>(isFixedRate ? stream.data : workspace));
    });
  if (!isFixedRate)
  {
    target::pack(workspace, ceilDiv(product(blocksOf(values.size)), kGroupBlocks),
      coding.parameters.mostBlockBits(values.type), stream, queue);
  }
}

} // namespace vkern::zfp
