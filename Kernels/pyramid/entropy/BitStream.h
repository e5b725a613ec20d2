// Writes a lane's bits forwards and reads them backwards, since the entropy coder decodes its last
// token first. A one bit marks the end of the stream.
#pragma once

#include "pyramid/format/Job.h"
#include "pyramid/format/Prefetch.h"
#include "simd/Bits.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

using namespace vkern::pyramid;

/// At most this many bits may be written between flushes, or read between refills.
inline constexpr int kWindowBits = kTarget == Target::Gpu ? 32 : 56;

/// Long numbers are written and read in parts of this many bits.
inline constexpr int kRawPartBits = 24;

/// The GPU codes lanes in thread blocks of this size.
inline constexpr int kLaneThreads = 256;

/// A flush() must follow each window of bits, and a drain() every eight words.
class BitWriter
{
public:
  /// `start` must be aligned to 16 bytes. Eight bytes beyond the stream may be written.
  VKERN_INLINE explicit BitWriter(std::uint8_t* start)
    : start_(start)
  {
  }

#ifdef __CUDACC__

  /// Writes the lowest `count` bits, which must be fewer than 32. They enter a pair of words from
  /// the top, which needs no mask.
  VKERN_INLINE void put(std::uint32_t bits, int count)
  {
    lower_ = __funnelshift_r(lower_, upper_, count);
    upper_ = __funnelshift_r(upper_, bits, count);
    bits_ += count;
  }

  /// Stores the word that was being filled. If it is not full yet, a later flush stores it again.
  VKERN_INLINE void flush()
  {
    wordAt(flushed_) = __funnelshift_l(lower_, upper_, bits_);
    flushed_ = bits_;
  }

  /// Single words would each cost a transaction and a read in the L2 cache. So they wait in a ring
  /// in shared memory until they fill a sector.
  VKERN_INLINE void drain()
  {
    if (bits_ - drained_ >= kSectorBits)
    {
      const std::uint32_t* words = &wordAt(drained_);
      VKERN_UNROLL
      for (int half = 0; half < 2; ++half, words += 4 * kLaneThreads)
      {
        reinterpret_cast<uint4*>(start_ + drained_ / 8)[half] = { words[0], words[kLaneThreads],
          words[2 * kLaneThreads], words[3 * kLaneThreads] };
      }
      drained_ += kSectorBits;
    }
  }

#else

  VKERN_INLINE void put(std::uint32_t bits, int count)
  {
    pending_ |= std::uint64_t{ bits & lowMask<std::uint32_t>(count) } << (bits_ - flushed_);
    bits_ += count;
  }

  VKERN_INLINE void flush()
  {
    memcpy(start_ + flushed_ / 8, &pending_, sizeof(pending_));
    pending_ >>= (bits_ & ~7U) - flushed_;
    flushed_ = bits_ & ~7U;
  }

  VKERN_INLINE void drain() {}

#endif

  /// Writes up to 64 bits, and flushes.
  VKERN_INLINE void putLong(std::uint64_t bits, int count)
  {
    VKERN_ROLLED
    for (; count > 0; count -= kRawPartBits, bits >>= kRawPartBits)
    {
      put(static_cast<std::uint32_t>(bits), smaller(count, int{ kRawPartBits }));
      flush();
      drain();
    }
  }

  /// Ends the writing with zeros up to a whole word, and to at least `bytes` bytes.
  VKERN_INLINE void pad(unsigned bytes)
  {
    putLong(0, static_cast<int>(larger(8 * bytes, (bits_ + 31) / 32 * 32) - bits_));
#ifdef __CUDACC__
    for (; drained_ < bits_; drained_ += 32)
    {
      *reinterpret_cast<std::uint32_t*>(start_ + drained_ / 8) = wordAt(drained_);
    }
#endif
  }

  /// Ends the stream, and returns its length in bytes.
  VKERN_INLINE int finish()
  {
    putLong(1, 1);
    const unsigned bytes = (bits_ + 7) / 8;
    pad(0);
    return static_cast<int>(bytes);
  }

private:
  std::uint8_t* start_;
  unsigned bits_ = 0;
  unsigned flushed_ = 0;
#ifdef __CUDACC__
  std::uint32_t upper_ = 0;
  std::uint32_t lower_ = 0;
  unsigned drained_ = 0;

  static constexpr unsigned kSectorBits = 256;

  static VKERN_INLINE std::uint32_t& wordAt(unsigned bit)
  {
    __shared__ std::uint32_t rings[2 * kSectorBits / 32 * kLaneThreads];
    return rings[(bit & (2 * kSectorBits - 32)) * (kLaneThreads / 32) + threadIdx.x];
  }
#else
  std::uint64_t pending_ = 0;
#endif
};

/// Reads nothing before `chunk`, however many bits it is asked for. After a fetch(), 22 words can
/// be taken with only refill() between the windows.
class BitReader
{
public:
  /// Takes the stream that ends before byte `end` of `chunk`, which must be at least eight.
  VKERN_INLINE BitReader(const std::uint8_t* chunk, int end)
    : chunk_(chunk)
    , position_(8 * (end - 1) + highestOne(chunk[end - 1] | 1U))
  {
  }

  /// Returns the number of bits between the start of the chunk and the last one read.
  VKERN_INLINE int position() const { return position_; }

#ifdef __CUDACC__

  // A load from global memory by one thread would stall its whole warp, for almost every residual.
  // So each thread keeps a ring of words in shared memory, and tops it up now and then. The ring's
  // last word is repeated before its first.
  static constexpr int kRingWords = 32;
  static constexpr int kSharedBytes = (kRingWords + 1) * kLaneThreads * sizeof(std::uint32_t);

  VKERN_INLINE void fetch()
  {
    VKERN_ROLLED
    while ((position_ >> 5) - lowest_ < kRingWords - 8)
    {
      const auto* quads = reinterpret_cast<const uint4*>(chunk_);
      const uint4 upper = __ldg(quads + ::max((lowest_ >> 2) - 1, 0));
      const uint4 lower = __ldg(quads + ::max((lowest_ >> 2) - 2, 0));
      prefetch(quads + ::max((lowest_ >> 2) - 4, 0));
      keep(upper);
      keep(lower);
    }
  }

  VKERN_INLINE void refill()
  {
    const std::uint32_t* word = ring() + (position_ & (32 * kRingWords - 32)) * (kLaneThreads / 32);
    window_ = __funnelshift_r(word[-kLaneThreads], word[0], position_);
  }

  /// Returns `leading` followed by the next `count` bits, which must be fewer than 32.
  VKERN_INLINE std::uint32_t take(int count, std::uint32_t leading = 0)
  {
    const std::uint32_t bits = __funnelshift_l(window_, leading, count);
    window_ <<= count;
    position_ -= count;
    return bits;
  }

private:
  static VKERN_INLINE std::uint32_t* ring()
  {
    extern __shared__ std::uint32_t rings[];
    return rings + kLaneThreads + threadIdx.x;
  }

  VKERN_INLINE void keep(const uint4& quad)
  {
    lowest_ -= 4;
    std::uint32_t* words = ring() + (lowest_ & (kRingWords - 1)) * kLaneThreads;
    words[0] = quad.x;
    words[kLaneThreads] = quad.y;
    words[2 * kLaneThreads] = quad.z;
    words[3 * kLaneThreads] = quad.w;
    if ((lowest_ & (kRingWords - 1)) == kRingWords - 4)
    {
      ring()[-kLaneThreads] = quad.w;
    }
  }

  const std::uint8_t* chunk_;
  int position_;
  int lowest_ = (position_ >> 7) * 4 + 4; // the last word that was fetched
  std::uint32_t window_ = 0;

#else

  VKERN_INLINE void fetch() {}

  VKERN_INLINE void refill()
  {
    memcpy(&window_, chunk_ + std::max((position_ >> 3) - 7, 0), sizeof(window_));
    window_ <<= 8 - (position_ & 7);
  }

  VKERN_INLINE std::uint32_t take(int count, std::uint32_t leading = 0)
  {
    window_ = window_ << count | window_ >> (-count & 63);
    position_ -= count;
    return leading << count | (static_cast<std::uint32_t>(window_) & lowMask<std::uint32_t>(count));
  }

private:
  const std::uint8_t* chunk_;
  int position_;
  std::uint64_t window_ = 0;

#endif
};

} // namespace pyramid

VKERN_TARGET_END
