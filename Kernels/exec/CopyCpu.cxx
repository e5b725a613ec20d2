#include "exec/CopyKernels.h"
#include "simd/Lanes.h"

#include <hwy/cache_control.h>

VKERN_TARGET_BEGIN

namespace
{

void streamBytes(std::uint8_t* to, const std::uint8_t* from, std::size_t bytes)
{
  namespace simd = hwy::HWY_NAMESPACE;
  constexpr std::size_t kLine = 64;
  constexpr std::size_t kPrefetchDistance = 4096;
  const simd::ScalableTag<std::uint8_t> tag;
  const std::size_t head = std::min(-reinterpret_cast<std::uintptr_t>(to) % kLine, bytes);
  std::memcpy(to, from, head);
  std::size_t done = head;
  for (; kTarget != Target::Baseline && done + kLine <= bytes; done += kLine)
  {
    __builtin_prefetch(from + done + kPrefetchDistance, 0, 2);
    for (std::size_t byte = done; byte < done + kLine; byte += simd::Lanes(tag))
    {
      simd::Stream(simd::LoadU(tag, from + byte), tag, to + byte);
    }
  }
  std::memcpy(to + done, from + done, bytes - done);
  hwy::FlushStream();
}

} // namespace

VKERN_TARGET_END

namespace vkern
{

template <>
void streamBytesOn<VKERN_TARGET_NAMESPACE::kTarget>(void* to, const void* from, Index bytes)
{
  VKERN_TARGET_NAMESPACE::streamBytes(
    static_cast<std::uint8_t*>(to), static_cast<const std::uint8_t*>(from), bytes);
}

} // namespace vkern
