#include "sparse/Selector.h"
#include "core/Collections.h"
#include "core/DirectedRounding.h"

#include <cmath>
#include <cstring>
#include <limits>

namespace vkern::sparse
{
namespace
{

template <class T>
Selector between(T lowest, T highest, bool takesInside)
{
  return visitWord(scalarTypeOf<T>(),
    [&](auto zero)
    {
      using Word = decltype(zero);
      Selector selector{ std::is_floating_point_v<T> ? std::numeric_limits<Word>::max() / 2U : 0U };
      const auto orderOf = [&](T value)
      {
        Word bits = 0;
        std::memcpy(&bits, &value, std::min(sizeof(Word), sizeof(T)));
        return selector.ordered(bits);
      };
      selector.lowest = orderOf(lowest);
      selector.span = static_cast<Word>(orderOf(highest) - orderOf(lowest));
      selector.takesInside = takesInside;
      return selector;
    });
}

/// Returns the first value of T from `bound` on, in the direction of the sign of `inward`. Of the
/// two zeros it returns the outer one.
template <class T>
T firstFrom(long double bound, int inward)
{
  const T value = roundedTo<T>(bound, inward);
  return value == 0 ? static_cast<T>(std::copysign(0.0, -inward)) : value;
}

/// A long double holds every value of every type.
template <class T>
Selector interval(long double lowest, long double highest, bool takesInside)
{
  const T first = firstFrom<T>(lowest, 1);
  const T last = firstFrom<T>(highest, -1);
  if (first <= last && first >= lowest && last <= highest)
  {
    return between(first, last, takesInside);
  }
  return { 0, 0, UINT64_MAX,
    !takesInside }; // nothing is inside: everything is, the other way round
}

} // namespace

std::vector<Selector> awayFromBackground(const Format& format, double tolerance)
{
  return mapped(format.backgroundViews(),
    [&](const View& background)
    {
      return visit(format.type,
        [&](auto zero)
        {
          using T = decltype(zero);
          const T value = *background.at<T>({});
          const auto wide = static_cast<long double>(value);
          const double reach = std::is_integral_v<T> ? std::floor(tolerance) : tolerance;
          return tolerance > 0 && std::isfinite(wide)
            ? interval<T>(wide - reach, wide + reach, false)
            : between(value, value, false);
        });
    });
}

std::vector<Selector> inRange(const Format& format, double lowest, double highest)
{
  const Selector selector =
    visit(format.type, [&](auto zero) { return interval<decltype(zero)>(lowest, highest, true); });
  return std::vector<Selector>(format.components, selector);
}

} // namespace vkern::sparse
