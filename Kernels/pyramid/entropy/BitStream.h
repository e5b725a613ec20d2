// Writes a lane's bits forwards and reads them backwards, since the entropy coder decodes its last
// token first. A one bit marks the end of the stream.
#pragma once

#include "pyramid/format/Job.h"
#include "simd/Lanes.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

using namespace vkern::pyramid;

/// Returns the index of the highest one bit. `bits` must not be zero.
template <class T>
VKERN_INLINE int highestOne(T bits)
{
#ifdef __CUDACC__
  return sizeof(T) == 8 ? 63 - __clzll(bits) : 31 - __clz(bits);
#else
  return sizeof(T) == 8 ? 63 ^ __builtin_clzll(bits) : 31 ^ __builtin_clz(bits);
#endif
}

template <class T>
VKERN_INLINE T lowBitsOf(T bits, int count)
{
  return bits & ((T{ 1 } << count) - 1);
}

/// At most this many bits may be written between flushes, or read between refills.
inline constexpr int kWindowBits = kTarget == Target::Gpu ? 32 : 56;

class BitWriter
{
public:
  /// `start` must be aligned to four bytes. Eight bytes beyond the stream may be written.
  VKERN_INLINE explicit BitWriter(std::uint8_t* start)
    : start_(start)
  {
  }

  /// `bits` must fit into `count` bits.
  VKERN_INLINE void put(std::uint32_t bits, int count)
  {
    pending_ |= std::uint64_t{ bits } << filled_;
    filled_ += count;
  }

  VKERN_INLINE void flush()
  {
#ifdef __CUDACC__
    if (filled_ >= 32)
    {
      *reinterpret_cast<std::uint32_t*>(start_ + written_) = static_cast<std::uint32_t>(pending_);
      written_ += 4;
      pending_ >>= 32;
      filled_ -= 32;
    }
#else
    memcpy(start_ + written_, &pending_, sizeof(pending_));
    written_ += filled_ / 8;
    pending_ >>= filled_ & ~7U;
    filled_ %= 8;
#endif
  }

  /// Ends the stream, and returns its length in bytes.
  VKERN_INLINE int finish()
  {
    put(1, 1);
    const unsigned bytes = written_ + (filled_ + 7) / 8;
    flush();
    put(0, 31);
    flush();
    return static_cast<int>(bytes);
  }

private:
  std::uint8_t* start_;
  unsigned written_ = 0;
  std::uint64_t pending_ = 0;
  unsigned filled_ = 0;
};

/// Reads nothing before `chunk`, however many bits it is asked for.
class BitReader
{
public:
  /// Takes the stream that ends before byte `end` of `chunk`. The chunk must be aligned and padded
  /// to four bytes, and `end` must be at least eight.
  VKERN_INLINE BitReader(const std::uint8_t* chunk, int end)
    : chunk_(chunk)
  {
    const int position = 8 * (end - 1) + highestOne(chunk[end - 1] | 1U);
#ifdef __CUDACC__
    index_ = position / 32;
    used_ = 32 - position % 32;
    upper_ = wordAt(index_);
    lower_ = wordAt(index_ - 1);
    next_ = wordAt(index_ - 2);
#else
    position_ = position;
#endif
  }

#ifdef __CUDACC__

  /// Returns the number of bits between the start of the chunk and the last one read.
  VKERN_INLINE int position() const { return 32 * (index_ + 1) - used_; }

  VKERN_INLINE void refill()
  {
    if (used_ > 32)
    {
      upper_ = lower_;
      lower_ = next_;
      next_ = wordAt(--index_ - 2); // A word ahead, which hides the latency of the load.
      used_ -= 32;
    }
    window_ = __funnelshift_lc(lower_, upper_, used_);
  }

  /// Returns `leading` followed by the next `count` bits, which must be fewer than 32.
  VKERN_INLINE std::uint32_t take(int count, std::uint32_t leading = 0)
  {
    const std::uint32_t bits = __funnelshift_l(window_, leading, count);
    window_ <<= count;
    used_ += count;
    return bits;
  }

private:
  VKERN_INLINE std::uint32_t wordAt(int index) const
  {
    return __ldg(reinterpret_cast<const std::uint32_t*>(chunk_) + ::max(index, 0));
  }

  int index_;
  int used_;
  std::uint32_t upper_;
  std::uint32_t lower_;
  std::uint32_t next_;
  std::uint32_t window_ = 0;

#else

  VKERN_INLINE int position() const { return position_; }

  VKERN_INLINE void refill()
  {
    memcpy(&window_, chunk_ + std::max((position_ >> 3) - 7, 0), sizeof(window_));
    window_ <<= 8 - (position_ & 7);
  }

  VKERN_INLINE std::uint32_t take(int count, std::uint32_t leading = 0)
  {
    window_ = window_ << count | window_ >> (-count & 63);
    position_ -= count;
    return leading << count | lowBitsOf(static_cast<std::uint32_t>(window_), count);
  }

private:
  int position_;
  std::uint64_t window_ = 0;

#endif

  const std::uint8_t* chunk_;
};

} // namespace pyramid

VKERN_TARGET_END
