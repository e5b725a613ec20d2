// Provides tables that are computed at compile time and read from the target's fastest memory.
#pragma once

#include "simd/Lanes.h"

VKERN_TARGET_BEGIN

#ifdef __CUDACC__

template <class Table>
__device__ constexpr Table kTable{};

/// Returns the table's copy in shared memory. The kernel must have called loadTable() first.
template <class Table>
VKERN_INLINE const Table& table()
{
  __shared__ uint4 memory[sizeof(Table) / sizeof(uint4)];
  return *reinterpret_cast<const Table*>(memory);
}

/// Copies the table to shared memory. All threads of the thread block must call this function, and
/// synchronise afterwards.
template <class Table>
VKERN_INLINE void loadTable(unsigned thread, unsigned threads)
{
  static_assert(alignof(Table) == sizeof(uint4));
  auto* shared = reinterpret_cast<uint4*>(const_cast<Table*>(&table<Table>()));
  VKERN_ROLLED
  for (unsigned i = thread; i < sizeof(Table) / sizeof(uint4); i += threads)
  {
    shared[i] = reinterpret_cast<const uint4*>(&kTable<Table>)[i];
  }
}

#else

template <class Table>
VKERN_INLINE const Table& table()
{
  static constexpr Table kTable{};
  return kTable;
}

#endif

VKERN_TARGET_END
