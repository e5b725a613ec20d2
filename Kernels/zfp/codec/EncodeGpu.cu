// Runs the block encoder on the GPU.
#include "zfp/codec/Verifier.cuh"
#include "zfp/guarantee/VerifyingEncoder.h"

VKERN_TARGET_BEGIN

namespace
{

/// Stores a group of blocks that vary in length. In `to`, each group has room for its blocks at
/// their longest. The whole warp must call this.
template <class Kind>
VKERN_INLINE void storeGroup(
  const BlockGrid<Kind>& grid, Word* to, Index group, int count, const Word* slots, unsigned length)
{
  constexpr int kTeam = Kind::kDims == 3 ? 8 : Kind::kDims == 2 ? 4 : 1;
  if (threadIdx.x < count)
  {
    grid.stream.lengths[group * kWarpSize + threadIdx.x] = length;
  }
  joinSlots<kTeam>(slots, threadIdx.x < count ? length : 0,
    [&](unsigned total)
    {
      if (threadIdx.x == 0)
      {
        grid.stream.starts[group] = total;
      }
      if (group == 0 && threadIdx.x == 0)
      {
        grid.stream.starts[ceilDiv(grid.blockCount, kWarpSize)] = 0;
      }
      return to + group * grid.layout.blockBits;
    });
}

template <class Kind>
VKERN_BLOCK_KERNEL(Kind, Kind::kIsReversible ? 1 : 0)
encodeKernel(const __grid_constant__ BlockGrid<Kind> grid, Word* const to)
{
  grid.template forEachGroup<typename PlaneEncoder<Kind::kValues>::Table>(
    [&](Index group, int count, Word* slots)
    {
      typename Kind::Scalar values[Kind::kValues];
      grid.values.load(grid.blockIn(group, count), values);
      if constexpr (Kind::kTakesGuarantee)
      {
        if (grid.guarantee.isActive)
        {
          Masking<Kind>::fill(values, grid.guarantee);
        }
      }
      const unsigned length =
        BlockCodec<Kind>::encode(values, grid.parameters, { slots + threadIdx.x, 0 });
      if (grid.isFixedRate())
      {
        storeSlots(slots, count, grid.layout, to + group * grid.layout.blockBits);
      }
      else
      {
        storeGroup(grid, to, group, count, slots, length);
      }
    });

  if (grid.isFixedRate() && blockIdx.x == 0 && threadIdx.x + threadIdx.y == 0)
  {
    endOnStreamWord(to, grid.blockCount * grid.layout.blockBits);
  }
}

template <class Kind>
VKERN_BLOCK_KERNEL(Kind, kFewerWithPatches<Kind>)
encodeAndVerifyKernel(const __grid_constant__ BlockGrid<Kind> grid, Word* const to,
  const __grid_constant__ Verifier<Kind> verifier)
{
  grid.template forEachGroup<typename PlaneEncoder<Kind::kValues>::Table>(
    [&](Index group, int count, Word* slots)
    {
      const auto load = [&](auto& values) { grid.values.load(grid.blockIn(group, count), values); };
      typename Kind::Scalar values[Kind::kValues];
      load(values);
      VerifyingEncoder<Kind> encoder;
      const unsigned length =
        encoder.encode(values, grid.parameters, grid.guarantee, { slots + threadIdx.x, 0 });
      storeGroup(grid, to, group, count, slots, length);
      const BlockBuffer<Kind> buffer(slots);
      verifier.mend(grid, group, count, encoder.verify(grid.guarantee, buffer, load), buffer);
    });
}

template <class Kind>
void launchEncoder(const View& values, const zfp::Coding& coding, const zfp::Records& stream,
  const zfp::Verification& verification, Word* to, gpu::Stream queue)
{
  if constexpr (Kind::kTakesGuarantee)
  {
    if (zfp::verifiesWhileEncoding(coding))
    {
      BlockGrid<Kind>(values, coding, stream, BlockBuffer<Kind>::kWarpBytes)
        .launch(
          encodeAndVerifyKernel<Kind>, queue, to, Verifier<Kind>(values, verification, queue));
      return;
    }
  }
  BlockGrid<Kind>(values, coding, stream, 0).launch(encodeKernel<Kind>, queue, to);
}

} // namespace

VKERN_TARGET_END

namespace vkern::zfp
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void encodeOn<Target::Gpu>(const View& values, const Coding& coding, const Records& stream,
  const Verification& verification, void* workspace, gpu::Stream queue)
{
  const Index blocks = product(blocksOf(values.size));
  const bool packs = needsPacking(coding.parameters);
  auto* const to = static_cast<target::Word*>(packs ? workspace : stream.data);
  visitBlockKind(values.type, coding.parameters, [&](auto kind)
    { target::launchEncoder<decltype(kind)>(values, coding, stream, verification, to, queue); });
  if (packs)
  {
    target::pack(workspace, ceilDiv(blocks, kGroupBlocks),
      coding.parameters.mostBlockBits(values.type), stream, queue);
  }
}

} // namespace vkern::zfp
