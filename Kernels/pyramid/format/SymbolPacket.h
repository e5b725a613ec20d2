// Moves a lane's consecutive symbols between memory and the registers of a GPU thread.
#pragma once

#include "pyramid/format/Job.h"

#ifdef __CUDACC__

namespace vkern::pyramid
{

/// `Count` is four or eight. Narrow symbols lie two in a word.
template <class Real, int Count>
struct alignas(sizeof(Real) == 4 ? 2 * Count : 16) SymbolPacket
{
  static constexpr bool kIsNarrow = sizeof(Real) == 4;
  using Word = typename Symbols<Real>::Int;

  /// `slot` must be a multiple of `Count`.
  static __device__ SymbolPacket& at(GroupSpace<Real>& space, int slot, int lane)
  {
    return reinterpret_cast<SymbolPacket&>(space.symbolAt(slot, lane));
  }

  __device__ Word get(int index) const
  {
    const Word word = words[kIsNarrow ? index / 2 : index];
    return !kIsNarrow ? word : index % 2 == 0 ? static_cast<std::int16_t>(word) : word >> 16;
  }

  /// The symbols must be set in rising order.
  __device__ void set(int index, Word symbol)
  {
    Word& word = words[kIsNarrow ? index / 2 : index];
    word =
      kIsNarrow && index % 2 == 1 ? static_cast<Word>(__byte_perm(word, symbol, 0x5410)) : symbol;
  }

  Word words[kIsNarrow ? Count / 2 : Count];
};

} // namespace vkern::pyramid

#endif
