// Gives each tile of a line the state of all tiles before it, within one kernel.
//
// CUB's decoupled look-back groups the tiles by which of them happen to be finished, so its
// floating sums do not repeat. Here the groups are fixed: 32 tiles form one of the next level, and
// so on. A tile adds up its earlier siblings on each level, and the last tile of a group publishes
// the group. Nobody waits for a chain of prefixes. Like CUB, it relies on blocks starting in order.
#pragma once

#include "scan/Run.cuh"

#include <cub/warp/warp_reduce.cuh>
#include <cuda/atomic>

VKERN_TARGET_BEGIN

template <class State>
class LookBack
{
public:
  static constexpr int kLevels = 5;
  static constexpr int kLevelBits = 5;

  struct Shared
  {
    cub::Uninitialized<State[kLevels]> earlier;
    typename cub::WarpReduce<State>::TempStorage reduce[kLevels];
  };

  /// The memory must be zero.
  LookBack(void* memory, Index tiles)
    : words_(static_cast<std::uint64_t*>(memory))
    , tiles_(tiles)
  {
  }

  static Index bytesFor(Index tiles) { return firstSlotOf(kLevels, tiles) * kWords * 8; }

  /// Returns the state of the tiles before this one. All threads of a block must call it. The block
  /// is number `tile` of its line, and `own` is its state.
  VKERN_INLINE State before(unsigned tile, State own, Shared& shared) const
  {
    const int warp = threadIdx.x / 32;
    if (warp == 0)
    {
      publish(0, own);
    }
    if (warp < kLevels)
    {
      State siblings = earlierSiblings(warp, tile, shared.reduce[warp]);
      if (threadIdx.x % 32 == 0)
      {
        shared.earlier.Alias()[warp] = siblings;
      }
      for (int level = 1; warp == 0 && level < kLevels && digitOf(tile, level - 1) == 31; ++level)
      {
        own = Followed()(siblings, own);
        publish(level, own);
        siblings =
          digitOf(tile, level) == 31 ? earlierSiblings(level, tile, shared.reduce[0]) : siblings;
      }
    }
    __syncthreads();
    State all;
    VKERN_UNROLL
    for (int level = kLevels - 1; level >= 0; --level)
    {
      all.add(shared.earlier.Alias()[level]);
    }
    return all;
  }

private:
  // Each word holds 32 bits of a state and says that it is written, so no fence is needed.
  static constexpr int kWords = sizeof(State) / 4;
  static constexpr std::uint64_t kWritten = std::uint64_t{ 1 } << 32;
  using Word = cuda::atomic_ref<std::uint64_t, cuda::thread_scope_device>;
  struct Halves
  {
    std::uint32_t of[kWords];
  };

  /// The first level has a slot for each tile. Each of the others has as many as the second needs.
  VKERN_HOST_DEVICE static Index firstSlotOf(int level, Index tiles)
  {
    return level == 0 ? 0 : tiles + (level - 1) * ((tiles >> kLevelBits) + 1);
  }

  VKERN_INLINE static int digitOf(unsigned tile, int level)
  {
    return tile >> kLevelBits * level & 31;
  }

  /// Returns the slot of the group whose last tile `block` has.
  VKERN_INLINE std::uint64_t* slotOf(int level, unsigned block) const
  {
    return words_ + (firstSlotOf(level, tiles_) + (block >> kLevelBits * level)) * kWords;
  }

  VKERN_INLINE void publish(int level, const State& state) const
  {
    if (threadIdx.x == 0)
    {
      std::uint64_t* slot = slotOf(level, blockIdx.x);
      VKERN_UNROLL
      for (int word = 0; word < kWords; ++word)
      {
        Word(slot[word])
          .store(kWritten | bitCast<Halves>(state).of[word], cuda::memory_order_relaxed);
      }
    }
  }

  /// Returns the state of the tile's earlier siblings on `level`, in the first lane. The whole warp
  /// must call it.
  template <class Storage>
  VKERN_INLINE State earlierSiblings(int level, unsigned tile, Storage& storage) const
  {
    const int lane = threadIdx.x % 32;
    State state;
    if (digitOf(tile, level) == 0)
    {
      return state;
    }
    if (lane < digitOf(tile, level))
    {
      const unsigned firstOfParent = blockIdx.x - tile % (32U << kLevelBits * level);
      std::uint64_t* slot = slotOf(level, firstOfParent + ((lane + 1) << kLevelBits * level) - 1);
      Halves halves;
      for (std::uint64_t written = 0; !written;)
      {
        written = kWritten;
        VKERN_UNROLL
        for (int word = 0; word < kWords; ++word)
        {
          const std::uint64_t loaded = Word(slot[word]).load(cuda::memory_order_relaxed);
          halves.of[word] = loaded;
          written &= loaded;
        }
      }
      state = bitCast<State>(halves);
    }
    __syncwarp();
    return cub::WarpReduce<State>(storage).Reduce(state, Followed());
  }

  std::uint64_t* words_;
  Index tiles_;
};

VKERN_TARGET_END
