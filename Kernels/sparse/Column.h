// Accesses values whose type is known only at run time, so that one kernel serves all types.
#pragma once

#include "core/View.h"

#include <cmath>
#include <limits>

namespace vkern::sparse
{

/// Views one component of a row of values.
struct Column
{
  Column() = default;
  explicit Column(const View& view)
    : data(view.data)
    , stride(view.stride[0])
    , type(view.type)
  {
  }

  void* data = nullptr;
  Index stride = 0;
  ScalarType type = ScalarType::Float32;

  template <class T>
  VKERN_HOST_DEVICE T& at(Index item) const
  {
    return static_cast<T*>(data)[item * stride];
  }

  template <class Number>
  VKERN_HOST_DEVICE Number read(Index item) const
  {
    return visit(
      type, [&](auto zero) -> Number { return static_cast<Number>(at<decltype(zero)>(item)); });
  }

  /// Writes `value`, and tells whether an integer fits exactly. The back ends make NaNs of
  /// different bits, so all are written as one NaN.
  template <class Number>
  VKERN_HOST_DEVICE bool write(Index item, Number value) const
  {
    return visit(type,
      [&](auto zero) -> bool
      {
        using T = decltype(zero);
        const T typed = std::isnan(static_cast<double>(value)) ? std::numeric_limits<T>::quiet_NaN()
                                                               : static_cast<T>(value);
        at<T>(item) = typed;
        return std::is_same_v<Number, double> || static_cast<Number>(typed) == value;
      });
  }

  /// Copies a value bit for bit from a column of the same type.
  VKERN_HOST_DEVICE void copy(Index item, const Column& from, Index fromItem) const
  {
    visit(type, [&](auto zero) { at<decltype(zero)>(item) = from.at<decltype(zero)>(fromItem); });
  }
};

/// Copies rows of values on the host to rows of another type that holds them.
inline void convertRows(const Components& from, const Components& to)
{
  for (std::size_t component = 0; component < from.size(); ++component)
  {
    const Column source(from[component]);
    const Column target(to[component]);
    for (Index item = 0; item < from.front().size[0]; ++item)
    {
      isFloating(target.type) ? target.write(item, source.read<double>(item))
                              : target.write(item, source.read<Index>(item));
    }
  }
}

} // namespace vkern::sparse
