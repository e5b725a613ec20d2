#include "zfp/codec/Codec.h"

#include "zfp/codec/CodecKernels.h"
#include "zfp/guarantee/PatchFormat.h"

namespace vkern::zfp
{
namespace
{

/// Runs `kernel` on the target for `values`, if the call is valid and there is anything to code.
template <class Kernel>
void run(const View& values, const Coding& coding, Kernel kernel)
{
  coding.parameters.validate(values.type, values.size);
  if (coding.guarantee &&
    (!isFloating(values.type) || coding.parameters.isReversible ||
      coding.guarantee->fills.size() > kMaxFills))
  {
    throw InputError(
      "the error guarantee does not fit this type and mode, or has too many fill values");
  }
  if (product(values.size) > 0)
  {
    dispatch(values.space, kernel);
  }
}

Index startsBytes(Index blocks)
{
  return (ceilDiv(blocks, kGroupBlocks) + 1) * Index{ sizeof(std::uint64_t) };
}

} // namespace

Index Records::directoryBytes(Index blocks)
{
  return startsBytes(blocks) + roundUp(blocks * Index{ sizeof(std::uint16_t) }, 8);
}

Records Records::in(void* directory, Index blocks, void* data)
{
  auto* starts = static_cast<std::uint64_t*>(directory);
  return { data, starts,
    reinterpret_cast<std::uint16_t*>(starts + ceilDiv(blocks, kGroupBlocks) + 1) };
}

Capacity::Capacity(const View& values, const Parameters& parameters)
  : blocks(product(blocksOf(values.size)))
  , streamBytes(roundUp(blocks * parameters.mostBlockBits(values.type),
                  parameters.blockBits > 0 ? kStreamWordBits : kStreamAlignmentBits) /
      8)
  , patchBytes(
      blocks * PatchFormat::mostBytes(parameters.dims, static_cast<int>(sizeOf(values.type))))
{
  if constexpr (gpu::kBuilt)
  {
    if (values.space == Space::Device && needsPacking(parameters))
    {
      workspaceBytes = packingBytes(ceilDiv(blocks, kGroupBlocks),
        Index{ parameters.mostBlockBits(values.type) } * kGroupBlocks / 8);
    }
  }
}

void encode(const View& values, const Coding& coding, const Records& stream,
  const Verification& verification, void* workspace, gpu::Stream queue)
{
  run(values, coding,
    [&](auto target)
    {
      encodeOn<decltype(target)::value>(values, coding, stream, verification, workspace, queue);
      if (coding.guarantee && !verifiesWhileEncoding(coding))
      {
        verifyOn<decltype(target)::value>(values, coding, stream, verification, queue);
      }
    });
}

void decode(const Records& stream, const Records& patches, const Coding& coding, const View& values,
  gpu::Stream queue)
{
  run(values, coding, [&](auto target)
    { decodeOn<decltype(target)::value>(stream, patches, coding, values, queue); });
}

} // namespace vkern::zfp
