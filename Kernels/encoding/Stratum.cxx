#include "encoding/Stratum.h"

#include <cmath>
#include <random>

namespace vkern
{

Stratum stratumOf(std::vector<std::byte> tuples, const Shape& shape)
{
  const auto memory = std::make_shared<std::vector<std::byte>>(std::move(tuples));
  return { { std::make_shared<PlainSource>(interleaved(memory->data(), shape), memory) } };
}

std::vector<Index> spreadOver(Index all, Index count, Index round, Index rounds)
{
  std::mt19937_64 random; // the standard fixes its numbers
  std::vector<Index> picks(count);
  for (Index item = 0; item < count; ++item)
  {
    const Index first = item * all / count;
    const Index length = (item + 1) * all / count - first;
    picks[item] =
      first + (static_cast<Index>(random() % length) + round * length / rounds) % length;
  }
  return picks;
}

Index shareOf(Index all, double share)
{
  return std::clamp<Index>(std::llround(share * static_cast<double>(all)), 1, all);
}

} // namespace vkern
