// Timing, and the Markdown tables that the benchmark prints.
#pragma once

#include "Support/Mirror.h"

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <stdexcept>
#include <string>
#include <vector>

namespace vkern::benchmark
{

/// GB/s of `bytes` by the median of whole calls, after one to warm up. `call` waits for its work.
template <class Call>
double gigabytesPerSecond(Index bytes, int repeats, Call call)
{
  call();
  std::vector<double> seconds;
  for (int repeat = 0; repeat < repeats; ++repeat)
  {
    const auto start = std::chrono::steady_clock::now();
    call();
    seconds.push_back(
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(seconds.begin(), seconds.end());
  return static_cast<double>(bytes) / seconds[seconds.size() / 2] / 1e9;
}

/// The GB/s of a large copy on the device, counting reads and writes.
inline double measureCopySpeed()
{
  constexpr Index kBytes = Index{ 1 } << 30;
  const Buffer from = testing::allocateIn(Space::Device, kBytes);
  const Buffer to = testing::allocateIn(Space::Device, kBytes);
  return gigabytesPerSecond(
    2 * kBytes, 15, [&] { testing::transfer(Space::Device, to.get(), from.get(), kBytes); });
}

inline void printCell(double value, const char* unit = "")
{
  const int digits = value < 10 && !*unit ? 2 : value < 100 ? 1 : 0;
  value > 0 ? std::printf(" %.*f%s |", digits, value, unit) : std::printf(" |");
}

inline void require(bool condition, const std::string& what)
{
  if (!condition)
  {
    throw std::runtime_error("wrong result: " + what);
  }
}

} // namespace vkern::benchmark
