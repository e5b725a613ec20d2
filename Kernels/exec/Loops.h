// Provides the parallel steps from which kernels on whole arrays are composed: for-each, scan,
// selection and sort. nvcc compiles them for the device, and the host compiler for all cores.
#pragma once

#include "core/BitCount.h"
#include "exec/HostSort.h"
#include "exec/Storage.h"

#include <numeric>

#ifdef __CUDACC__
#define VKERN_LOOP_BODY __device__
#define VKERN_LOOP_NAMESPACE on_device
#else
#define VKERN_LOOP_BODY
#define VKERN_LOOP_NAMESPACE on_host
#endif

namespace vkern
{
inline namespace VKERN_LOOP_NAMESPACE
{

/// This many items are worth a CPU thread, if each takes a few instructions (light) or a search
/// (heavy).
inline constexpr Index kLightGrain = 1 << 17;
inline constexpr Index kHeavyGrain = 1 << 12;

inline constexpr int kFlagBits = 32;

#ifdef __CUDACC__

inline constexpr Space kSpace = Space::Device;
inline constexpr int kLoopThreads = 256;

template <class Body>
__global__ void __launch_bounds__(kLoopThreads)
  forEachKernel(Index count, const __grid_constant__ Body body)
{
  if (const Index item = Index{ blockIdx.x } * kLoopThreads + threadIdx.x; item < count)
  {
    body(item);
  }
}

template <class Body>
void forEach(Index count, Index /*grain*/, Body body)
{
  if (count > 0)
  {
    forEachKernel<<<static_cast<unsigned>(ceilDiv(count, kLoopThreads)), kLoopThreads, 0,
      gpu::threadStream()>>>(count, body);
    gpu::checkLaunch("launching a kernel of the block map");
  }
}

/// A warp tests several words' items before it votes, so that their loads are in flight together.
template <class Test>
void fillFlags(Index count, std::uint32_t* flags, Index* counts, Test test)
{
  constexpr int kWordsPerWarp = 4;
  const Index words = ceilDiv(count, kFlagBits);
  forEach(ceilDiv(words, kWordsPerWarp) * kFlagBits, 0,
    [=] __device__(Index thread)
    {
      const Index firstWord = thread / kFlagBits * kWordsPerWarp;
      const int lane = static_cast<int>(thread % kFlagBits);
      bool isSet[kWordsPerWarp];
      for (int word = 0; word < kWordsPerWarp; ++word)
      {
        const Index item = (firstWord + word) * kFlagBits + lane;
        isSet[word] = test(std::min(item, count - 1)) & (item < count);
      }
      std::uint32_t own = 0;
      for (int word = 0; word < kWordsPerWarp; ++word)
      {
        const std::uint32_t votes = __ballot_sync(~0U, isSet[word]);
        own = word == lane ? votes : own;
      }
      if (lane < kWordsPerWarp && firstWord + lane < words)
      {
        flags[firstWord + lane] = own;
        counts[firstWord + lane] = __popc(own);
      }
    });
}

inline __device__ void raise(int* flag)
{
  if (*flag == 0) // or millions of threads might queue for one word
  {
    atomicExch(flag, 1);
  }
}

inline __device__ bool claim(Index* slot, Index empty, Index key)
{
  using Bits = unsigned long long;
  Index found = *slot; // which may be stale only while the slot is empty
  found = found == empty ? atomicCAS(reinterpret_cast<Bits*>(slot), static_cast<Bits>(empty), key)
                         : found;
  return found == empty || found == key;
}

using gpu::exclusiveScan;
using gpu::sortPairs;

#else

inline constexpr Space kSpace = Space::Host;

template <class Body>
void forEach(Index count, Index grain, Body body)
{
  forEachRange(Backend::Cpu, count, grain, {},
    [&](Index first, Index end, Stage& /*stage*/)
    {
      const Body own = body; // which the compiler can keep in registers
      for (Index item = first; item < end; ++item)
      {
        own(item);
      }
    });
}

template <class Test>
void fillFlags(Index count, std::uint32_t* flags, Index* counts, Test test)
{
  forEach(ceilDiv(count, kFlagBits), kLightGrain / kFlagBits,
    [=](Index word)
    {
      std::uint32_t bits = 0;
      for (int bit = 0; bit < std::min<Index>(kFlagBits, count - word * kFlagBits); ++bit)
      {
        bits |= std::uint32_t{ test(word * kFlagBits + bit) } << bit;
      }
      flags[word] = bits;
      counts[word] = countBits(bits);
    });
}

inline void raise(int* flag)
{
  if (__atomic_load_n(flag, __ATOMIC_RELAXED) == 0)
  {
    __atomic_store_n(flag, 1, __ATOMIC_RELAXED);
  }
}

/// Puts `key` into a slot that holds `empty`, and tells whether the slot then holds `key`.
inline bool claim(Index* slot, Index empty, Index key)
{
  Index found = __atomic_load_n(slot, __ATOMIC_RELAXED);
  if (found == empty)
  {
    __atomic_compare_exchange_n(slot, &found, key, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  }
  return found == empty || found == key;
}

inline void exclusiveScan(Index* numbers, Index count)
{
  std::exclusive_scan(numbers, numbers + count, numbers, Index{ 0 });
}

#endif

/// Scans the numbers exclusively and returns their sum. The last number must start as zero.
inline Index sumUp(const Storage<Index>& numbers)
{
  exclusiveScan(numbers.data(), numbers.count());
  return numbers.fetch(numbers.count() - 1);
}

/// Returns a flag that loop bodies raise().
inline Storage<int> loweredFlag()
{
  Storage<int> flag(kSpace, 1);
  forEach(1, 1, [lowered = flag.data()] VKERN_LOOP_BODY(Index) { *lowered = 0; });
  return flag;
}

/// Tells loop bodies which items were chosen, and numbers the chosen items.
struct ChoiceView
{
  const std::uint32_t* flags;
  const Index* before;

  VKERN_HOST_DEVICE bool has(Index item) const
  {
    const auto bit = static_cast<std::uint64_t>(item);
    return flags[bit / kFlagBits] >> bit % kFlagBits & 1;
  }

  VKERN_HOST_DEVICE Index countBefore(Index item) const
  {
    const auto bit = static_cast<std::uint64_t>(item);
    return before[bit / kFlagBits] +
      countBitsBelow(flags[bit / kFlagBits], static_cast<int>(bit % kFlagBits));
  }

  VKERN_HOST_DEVICE Index countThrough(Index item) const { return countBefore(item) + has(item); }
};

struct Choice
{
  Storage<std::uint32_t> flags;
  Storage<Index> before;
  Index count = 0;

  ChoiceView view() const { return { flags.data(), before.data() }; }
};

template <class Test>
Choice choose(Index count, Test test)
{
  const Index words = ceilDiv(count, kFlagBits);
  Choice choice{ { kSpace, words }, { kSpace, words + 1 } };
  fillFlags(count, choice.flags.data(), choice.before.data(), test);
  Index* last = choice.before.data() + words;
  forEach(1, 1, [=] VKERN_LOOP_BODY(Index) { *last = 0; });
  choice.count = sumUp(choice.before);
  return choice;
}

template <class SortKey>
struct KeyValuePairs
{
  explicit KeyValuePairs(Index count)
    : keys(kSpace, count)
    , payloads(kSpace, count)
  {
  }

  Storage<SortKey> keys;
  Storage<std::uint32_t> payloads;

  /// Sorts stably, by the key bits from `firstBit` to `endBit`.
  void sort(int firstBit, int endBit)
  {
    const KeyValuePairs spare(keys.count());
    SortKey* const keyBuffers[] = { keys.data(), spare.keys.data() };
    std::uint32_t* const payloadBuffers[] = { payloads.data(), spare.payloads.data() };
    if (sortPairs(keyBuffers, payloadBuffers, keys.count(), firstBit, endBit) == 1)
    {
      *this = spare;
    }
  }
};

/// Returns how many bits hold every number up to `largest`, and at least one.
inline int bitsFor(Index largest)
{
  return 64 - __builtin_clzll(largest | 1);
}

} // namespace VKERN_LOOP_NAMESPACE
} // namespace vkern
