#include "pyramid/format/Literals.h"

#include <cstring>
#include <limits>

namespace vkern::pyramid
{

Literals::Literals(ScalarType type, const Fills& fills)
  : valueBytes(static_cast<int>(sizeOf(type)))
  , fillCount(static_cast<int>(fills.size()))
{
  visit(type,
    [&](auto zero)
    {
      using Value = decltype(zero);
      using Range = std::numeric_limits<Value>;
      std::vector<Value> values;
      for (const double fill : fills)
      {
        const bool isLargest = Range::is_integer && fill >= static_cast<double>(Range::max());
        values.push_back(isLargest ? Range::max() : static_cast<Value>(fill));
      }
      const Value nan = Range::quiet_NaN();
      const Value infinity = Range::infinity();
      values.insert(values.end(),
        { zero, nan, zero, zero, zero, static_cast<Value>(-zero), static_cast<Value>(-nan),
          infinity, static_cast<Value>(-infinity) });
      for (std::size_t code = 0; code < values.size(); ++code)
      {
        std::memcpy(&bits[code], &values[code], sizeof(Value));
      }
    });
}

} // namespace vkern::pyramid
