// Serialises values that one rank sends to another.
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

/// Holds serialised values, which take() returns in the order in which put() added them. A value
/// may be trivially copyable, a string, a vector, or a struct whose fields() method returns a
/// std::tie of its members.
class Message
{
public:
  explicit Message(Index bytes = 0)
    : bytes_(bytes)
  {
  }

  std::byte* data() { return bytes_.data(); }
  Index size() const { return static_cast<Index>(bytes_.size()); }

  /// Appends `count` bytes, aligned for any number type, and returns their address. The address is
  /// valid until more is added to the message.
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
