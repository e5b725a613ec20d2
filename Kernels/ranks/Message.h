// Bytes on their way from one rank to another.
#pragma once

#include "core/Box.h"
#include "core/Error.h"

#include <cstring>
#include <tuple>
#include <vector>

namespace vkern
{

template <class T, class = void>
inline constexpr bool kHasFields = false;
template <class T>
inline constexpr bool kHasFields<T, std::void_t<decltype(std::declval<T&>().fields())>> = true;

/// Values are taken in the order in which they were put. They are trivially copyable, or strings
/// or vectors, or structs whose fields() ties their members.
class Message
{
public:
  explicit Message(Index bytes = 0)
    : bytes_(bytes)
  {
  }

  std::byte* data() { return bytes_.data(); }
  Index size() const { return static_cast<Index>(bytes_.size()); }

  /// Room for an array of any numbers, which is valid until more is put.
  void* putBytes(Index count)
  {
    const Index first = roundUp(size(), kAlignment);
    bytes_.resize(first + count);
    return data() + first;
  }

  void* takeBytes(Index count)
  {
    const Index first = roundUp(taken_, kAlignment);
    if (count < 0 || count > size() - first)
    {
      throw InputError("The MPI ranks do not run the same pipeline.");
    }
    taken_ = first + count;
    return data() + first;
  }

  template <class... T>
  void put(const T&... values)
  {
    (pass<true>(const_cast<T&>(values)), ...);
  }

  template <class T>
  T take()
  {
    T value{};
    pass<false>(value);
    return value;
  }

private:
  static constexpr Index kAlignment = 8;

  template <bool IsPut>
  void passBytes(void* values, Index count)
  {
    if (count > 0)
    {
      IsPut ? std::memcpy(putBytes(count), values, count)
            : std::memcpy(values, takeBytes(count), count);
    }
  }

  template <bool IsPut, class T>
  void pass(T& value)
  {
    if constexpr (std::is_trivially_copyable_v<T>)
    {
      passBytes<IsPut>(&value, sizeof(T));
    }
    else if constexpr (kHasFields<T>)
    {
      std::apply([this](auto&... members) { (this->pass<IsPut>(members), ...); }, value.fields());
    }
    else
    {
      std::size_t count = value.size();
      pass<IsPut>(count);
      if constexpr (!IsPut)
      {
        value.resize(count);
      }
      if constexpr (std::is_trivially_copyable_v<typename T::value_type>)
      {
        passBytes<IsPut>(value.data(), static_cast<Index>(count * sizeof(value[0])));
      }
      else
      {
        std::for_each(value.begin(), value.end(), [this](auto& item) { this->pass<IsPut>(item); });
      }
    }
  }

  std::vector<std::byte> bytes_;
  Index taken_ = 0;
};

} // namespace vkern
