#include "core/Crc32.h"

#include <array>

namespace vkern
{
namespace
{

constexpr std::uint32_t kPolynomial = 0xEDB88320;
constexpr int kBytesPerStep = 16;

/// Table n holds the remainder of each byte when n zero bytes follow it.
constexpr auto kTables = []
{
  std::array<std::array<std::uint32_t, 256>, kBytesPerStep> tables{};
  for (std::uint32_t byte = 0; byte < 256; ++byte)
  {
    std::uint32_t remainder = byte;
    for (auto& table : tables)
    {
      for (int bit = 0; bit < 8; ++bit)
      {
        remainder = remainder >> 1 ^ (remainder & 1) * kPolynomial;
      }
      table[byte] = remainder;
    }
  }
  return tables;
}();

} // namespace

std::uint32_t crc32Of(const void* bytes, Index count, std::uint32_t earlier)
{
  const auto* next = static_cast<const std::uint8_t*>(bytes);
  std::uint32_t remainder = ~earlier;
  for (; count >= kBytesPerStep; count -= kBytesPerStep, next += kBytesPerStep)
  {
    std::uint32_t sum = 0;
#pragma GCC unroll 16
    for (int place = kBytesPerStep - 1; place >= 0; --place)
    {
      const std::uint32_t carried = place < 4 ? remainder >> 8 * place & 0xFF : 0;
      sum ^= kTables[kBytesPerStep - 1 - place][next[place] ^ carried];
    }
    remainder = sum;
  }
  for (; count > 0; --count, ++next)
  {
    remainder = remainder >> 8 ^ kTables[0][(remainder & 0xFF) ^ *next];
  }
  return ~remainder;
}

} // namespace vkern
