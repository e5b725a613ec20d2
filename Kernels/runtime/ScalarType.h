#pragma once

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
  Float64
};

/// Calls `function` with a zero of the C++ type that `type` names.
template <class Function>
decltype(auto) visit(ScalarType type, Function&& function)
{
  switch (type)
  {
    case ScalarType::Int32:
      return function(std::int32_t{});
    case ScalarType::Int64:
      return function(std::int64_t{});
    case ScalarType::Float32:
      return function(float{});
    case ScalarType::Float64:
      break;
  }
  return function(double{});
}

/// As visit(), for a type that is known to be floating.
template <class Function>
decltype(auto) visitFloating(ScalarType type, Function&& function)
{
  return type == ScalarType::Float32 ? function(float{}) : function(double{});
}

template <class T>
constexpr ScalarType scalarTypeOf()
{
  static_assert(std::is_signed_v<T> && (sizeof(T) == 4 || sizeof(T) == 8));
  if constexpr (std::is_floating_point_v<T>)
  {
    return sizeof(T) == 4 ? ScalarType::Float32 : ScalarType::Float64;
  }
  return sizeof(T) == 4 ? ScalarType::Int32 : ScalarType::Int64;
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
