// Names the value types at run time, and dispatches from such a name to the C++ type.
#pragma once

#include "core/Portable.h"

#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace vkern
{

enum class ScalarType : std::uint8_t
{
  Int32,
  Int64,
  Float32,
  Float64,
  Int8,
  Int16,
  UInt8,
  UInt16,
  UInt32,
  UInt64
};

template <class T>
constexpr ScalarType scalarTypeOf()
{
  using Type = ScalarType;
  constexpr int kPlace = sizeof(T) == 8 ? 3 : sizeof(T) / 2;
  constexpr Type kSigned[] = { Type::Int8, Type::Int16, Type::Int32, Type::Int64 };
  constexpr Type kUnsigned[] = { Type::UInt8, Type::UInt16, Type::UInt32, Type::UInt64 };
  if (std::is_floating_point_v<T>)
  {
    return sizeof(T) == 4 ? Type::Float32 : Type::Float64;
  }
  return std::is_signed_v<T> ? kSigned[kPlace] : kUnsigned[kPlace];
}

/// Calls `function` with a zero of the C++ type that `type` names. That type must be one of the
/// template arguments.
VKERN_CALLS_ANY_SPACE
template <class First, class... Others, class Function>
[[gnu::always_inline]] VKERN_HOST_DEVICE inline decltype(auto) visitAmong(
  ScalarType type, Function&& function)
{
  if constexpr (sizeof...(Others) > 0)
  {
    if (constexpr ScalarType kFirst = scalarTypeOf<First>(); type != kFirst)
    {
      return visitAmong<Others...>(type, function);
    }
  }
  return function(First{});
}

template <class Function>
decltype(auto) visitFloating(ScalarType type, Function&& function)
{
  return visitAmong<float, double>(type, function);
}

template <class Function>
VKERN_HOST_DEVICE decltype(auto) visit(ScalarType type, Function&& function)
{
  return visitAmong<float, double, std::int8_t, std::int16_t, std::int32_t, std::int64_t,
    std::uint8_t, std::uint16_t, std::uint32_t, std::uint64_t>(type, function);
}

inline std::int64_t sizeOf(ScalarType type)
{
  return visit(type, [](auto zero) -> std::int64_t { return sizeof(zero); });
}

inline bool isFloating(ScalarType type)
{
  return type == ScalarType::Float32 || type == ScalarType::Float64;
}

} // namespace vkern
