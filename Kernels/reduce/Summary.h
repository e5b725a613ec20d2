// A Summary holds the statistics of some values of one component. The summaries of a register's
// lanes, of a GPU's threads, of tiles and of pieces all merge in one way.
#pragma once

#include "core/Box.h"
#include "core/ScalarType.h"

#include <cstring>

namespace vkern::reduce
{

/// Holds an extreme, and its place in the volume, x fastest.
struct Extreme
{
  /// The key rises with the value, whatever its type.
  std::int64_t key = 0;
  Index place = 0;

  VKERN_HOST_DEVICE static std::int64_t keyOf(std::int64_t value) { return value; }
  VKERN_HOST_DEVICE static std::int64_t keyOf(std::uint64_t value)
  {
    return static_cast<std::int64_t>(value) ^ INT64_MIN;
  }
  VKERN_HOST_DEVICE static std::int64_t keyOf(double value)
  {
    std::int64_t bits = 0;
    memcpy(&bits, &value, sizeof(bits));
    return bits < 0 ? -(bits & INT64_MAX) : bits;
  }

  /// Returns the value, which is exact for every type.
  long double valueIn(ScalarType type) const;
};

struct Summary
{
  Index count = 0;
  Index inRange = 0;
  __int128 wholeSum = 0; // of integers
  double realSum = 0;    // of floating values
  Extreme lowest{};
  Extreme highest{};

  /// The mean is anchor + offset, and `squares` sums the squared distances from it. The anchor lies
  /// among the values, so a mean far from zero costs no digits.
  double anchor = 0;
  double offset = 0;
  double squares = 0;

  double integral = 0;
  double volume = 0;

  /// Ties between extremes go to the lower place.
  VKERN_HOST_DEVICE void include(const Summary& other)
  {
    if (count == 0 || other.count == 0)
    {
      *this = count == 0 ? other : *this;
      return;
    }
    // Chan, Golub and LeVeque's update.
    const double share =
      static_cast<double>(other.count) / static_cast<double>(count + other.count);
    const double distance = (other.anchor - anchor) + (other.offset - offset);
    offset += distance * share;
    squares += other.squares + distance * distance * share * static_cast<double>(count);

    const auto isEarlierTie = [](const Extreme& a, const Extreme& b)
    { return a.key == b.key && a.place < b.place; };
    lowest =
      other.lowest.key < lowest.key || isEarlierTie(other.lowest, lowest) ? other.lowest : lowest;
    highest = other.highest.key > highest.key || isEarlierTie(other.highest, highest)
      ? other.highest
      : highest;
    count += other.count;
    inRange += other.inRange;
    wholeSum += other.wholeSum;
    realSum += other.realSum;
    integral += other.integral;
    volume += other.volume;
  }
};

} // namespace vkern::reduce
