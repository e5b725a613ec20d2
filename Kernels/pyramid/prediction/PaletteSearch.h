// Finds the different values of a chunk, and gives it a palette if they are few and far apart.
#pragma once

#include "pyramid/format/Constants.h"
#include "pyramid/prediction/LaneArray.h"

#include <utility>

VKERN_TARGET_BEGIN

namespace pyramid
{

/// The threads that search a chunk together: a thread block whose x axis runs along the rows, or
/// one core.
struct Team
{
#ifdef __CUDACC__
  int column = threadIdx.x;
  int columns = blockDim.x;
  int row = threadIdx.y;
  int rows = blockDim.y;

  static VKERN_INLINE void wait() { __syncthreads(); }
  static VKERN_INLINE int countUp(int& count) { return atomicAdd(&count, 1); }

  static VKERN_INLINE std::uint64_t exchangeIf(
    std::uint64_t& word, std::uint64_t expected, std::uint64_t wanted)
  {
    return atomicCAS(reinterpret_cast<unsigned long long*>(&word), expected, wanted);
  }
#else
  int column = 0;
  int columns = 1;
  int row = 0;
  int rows = 1;

  static VKERN_INLINE void wait() {}
  static VKERN_INLINE int countUp(int& count) { return count++; }

  static VKERN_INLINE std::uint64_t exchangeIf(
    std::uint64_t& word, std::uint64_t /*expected*/, std::uint64_t wanted)
  {
    return std::exchange(word, wanted);
  }
#endif

  /// Shares out the numbers below `count`, and waits until all are visited.
  template <class Visit>
  VKERN_INLINE void forEach(int count, Visit visit) const
  {
    for (int number = row * columns + column; number < count; number += rows * columns)
    {
      visit(number);
    }
    wait();
  }
};

/// Counts `bits` unless they are known. Returns false once there are more than `most`.
VKERN_INLINE bool include(Palette& palette, std::uint64_t bits, int most)
{
  const std::uint64_t vacant = palette.found[0];
  for (unsigned slot = palette.slotOf(bits); bits != vacant && palette.keys[slot] != bits;
    slot = (slot + 1) % Palette::kSlots)
  {
    if (static_cast<volatile int&>(palette.count) > most)
    {
      return false;
    }
    const std::uint64_t former = Team::exchangeIf(palette.keys[slot], vacant, bits);
    if (const int place = former == vacant ? Team::countUp(palette.count) : most; place < most)
    {
      palette.found[place] = bits;
    }
    if (former == vacant || former == bits)
    {
      break;
    }
  }
  return true;
}

/// A palette pays if it at least halves the span of the values, or if it spares long literals.
template <class T, class Real>
VKERN_INLINE bool isWorthwhile(
  const Palette& palette, const Literals& literals, const Constants<Real>& constants)
{
  Real lowest = constants.highest;
  Real highest = constants.lowest;
  for (int place = 0; place < palette.count; ++place)
  {
    const auto value = static_cast<double>(Palette::valueWith<T>(palette.found[place]));
    if (value >= constants.lowest && value <= constants.highest && value == std::floor(value))
    {
      lowest = smaller(lowest, static_cast<Real>(value));
      highest = larger(highest, static_cast<Real>(value));
    }
    else if (literals.codeOf(palette.found[place]) == literals.rawCode())
    {
      return true;
    }
  }
  return highest - lowest + 1 >= static_cast<Real>(2 * palette.count);
}

/// Returns a number that rises with the value, and differs for any other bits.
template <class T>
VKERN_INLINE std::uint64_t sortKeyOf(std::uint64_t bits)
{
  constexpr std::uint64_t kSign = std::uint64_t{ std::is_signed_v<T> } << (8 * sizeof(T) - 1);
  return bits ^ (std::is_floating_point_v<T> && (bits & kSign) != 0 ? 2 * kSign - 1 : kSign);
}

template <class T, class Real>
VKERN_INLINE void findPaletteOf(const Chunk<Real>& chunk, const Constants<Real>& constants)
{
  constexpr int kValuesPerEntry = 8;
  const Team team;
  const View& values = chunk.job.values;
  const auto [width, height, depth] = chunk.size;
  const int most = static_cast<int>(smaller<Real>((constants.highest - constants.lowest + 1) / 2,
    smaller(width * height * depth / kValuesPerEntry, int{ Palette::kMostEntries })));
  Palette& palette = chunk.space.palette;
  std::uint64_t last = Palette::bitsOf(*values.at<T>(chunk.origin));
  team.forEach(1,
    [&](int /*number*/)
    {
      palette.count = 1;
      palette.lowest = constants.lowest;
      palette.found[0] = last;
    });
  team.forEach(Palette::kSlots, [&](int slot) { palette.keys[slot] = last; });

  bool areFew = true;
  for (int row = team.row; areFew && row < height * depth; row += team.rows)
  {
    const T* first = values.at<T>(chunk.inValues({ 0, row % height, row / height }, 0));
    for (int x = team.column; areFew && x < width; x += team.columns)
    {
      const std::uint64_t bits = Palette::bitsOf(first[x * values.stride[0]]);
      areFew = bits == last || include(palette, bits, most);
      last = bits;
    }
  }
  Team::wait();
  team.forEach(1,
    [&](int /*number*/)
    {
      const bool pays =
        palette.count <= most && isWorthwhile<T>(palette, chunk.job.literals, constants);
      palette.count = pays ? palette.count : 0;
    });
  team.forEach(palette.count,
    [&](int number)
    {
      const std::uint64_t bits = palette.found[number];
      int place = 0;
      for (int other = 0; other < palette.count; ++other)
      {
        place += sortKeyOf<T>(palette.found[other]) < sortKeyOf<T>(bits);
      }
      palette.entries[place] = bits;
      palette.places[palette.slotOf(bits)] = place;
    });
}

/// All threads of the team must call this.
template <class Real>
VKERN_INLINE void findPalette(const Chunk<Real>& chunk, const Constants<Real>& constants)
{
  visit(chunk.job.values.type, [&](auto zero) { findPaletteOf<decltype(zero)>(chunk, constants); });
}

} // namespace pyramid

VKERN_TARGET_END
