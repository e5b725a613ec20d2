// Values whose type is known only at run time, so that one kernel serves all types.
#pragma once

#include "core/View.h"

#include <cmath>
#include <limits>

namespace vkern::sparse
{

/// As visit(), which device code cannot call.
template <class Function>
VKERN_HOST_DEVICE auto visitType(ScalarType type, Function function)
{
  using Type = ScalarType;
  return type == Type::Float32 ? function(float{})
    : type == Type::Float64    ? function(double{})
    : type == Type::Int32      ? function(std::int32_t{})
    : type == Type::Int64      ? function(std::int64_t{})
    : type == Type::Int16      ? function(std::int16_t{})
    : type == Type::Int8       ? function(std::int8_t{})
    : type == Type::UInt8      ? function(std::uint8_t{})
    : type == Type::UInt16     ? function(std::uint16_t{})
    : type == Type::UInt32     ? function(std::uint32_t{})
                               : function(std::uint64_t{});
}

/// One component of a row of values.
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
    return visitType(
      type, [&](auto zero) -> Number { return static_cast<Number>(at<decltype(zero)>(item)); });
  }

  /// Tells whether an integer fits exactly. The back ends make NaNs of different bits, so all
  /// become one.
  template <class Number>
  VKERN_HOST_DEVICE bool write(Index item, Number value) const
  {
    return visitType(type,
      [&](auto zero) -> bool
      {
        using T = decltype(zero);
        const T typed = std::isnan(static_cast<double>(value)) ? std::numeric_limits<T>::quiet_NaN()
                                                               : static_cast<T>(value);
        at<T>(item) = typed;
        return std::is_same_v<Number, double> || static_cast<Number>(typed) == value;
      });
  }

  /// Bit for bit, from a column of the same type.
  VKERN_HOST_DEVICE void copy(Index item, const Column& from, Index fromItem) const
  {
    visitType(
      type, [&](auto zero) { at<decltype(zero)>(item) = from.at<decltype(zero)>(fromItem); });
  }
};

} // namespace vkern::sparse
