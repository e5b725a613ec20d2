#pragma once

#include "exec/TileLoop.h"

#include <utility>

namespace vkern
{

/// Sorts as gpu::sortPairs() does, but on all cores. It is a radix sort, lowest digit first.
template <class SortKey>
int sortPairs(
  SortKey* const keys[2], std::uint32_t* const payloads[2], Index count, int firstBit, int endBit)
{
  constexpr int kWidestDigit = 11;
  constexpr Index kSmallestPart = 1 << 16;
  const Index parts = std::clamp<Index>(count / kSmallestPart, 1, threadCount());
  const auto forEachPart = [&](auto visit)
  {
    forEachTile(Backend::Cpu, parts, {}, [&](Index part, Stage& /*stage*/)
      { visit(part, count * part / parts, count * (part + 1) / parts); });
  };

  int current = 0;
  for (int bit = firstBit; bit < endBit; current ^= 1)
  {
    const int width = static_cast<int>(ceilDiv(endBit - bit, ceilDiv(endBit - bit, kWidestDigit)));
    const Index digits = Index{ 1 } << width;
    const auto digitOf = [bit, digits](SortKey key) { return key >> bit & (digits - 1); };
    const SortKey* from = keys[current];
    std::vector<Index> places(parts * digits);
    forEachPart(
      [&](Index part, Index first, Index end)
      {
        Index* counts = places.data() + part * digits;
        std::for_each(from + first, from + end, [=](SortKey key) { ++counts[digitOf(key)]; });
      });
    for (Index digit = 0, before = 0; digit < digits; ++digit)
    {
      for (Index part = 0; part < parts; ++part)
      {
        const Index counted = std::exchange(places[part * digits + digit], before);
        before += counted;
      }
    }
    forEachPart(
      [&, digitOf, fromPayloads = payloads[current], toKeys = keys[current ^ 1],
        toPayloads = payloads[current ^ 1]](Index part, Index first, Index end)
      {
        Index* next = places.data() + part * digits;
        for (Index pair = first; pair < end; ++pair)
        {
          const Index place = next[digitOf(from[pair])]++;
          toKeys[place] = from[pair];
          toPayloads[place] = fromPayloads[pair];
        }
      });
    bit += width;
  }
  return current;
}

} // namespace vkern
