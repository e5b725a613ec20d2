// Timing, and the Markdown tables that the benchmark prints.
#pragma once

#include "runtime/Box.h"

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

struct Speeds
{
  double encode = 0;
  double decode = 0;
};

inline void printHeading(const std::string& title)
{
  std::printf("\n### %s\n\n", title.c_str());
  std::puts("| Input | Encode GB/s | Peer | Ratio | Decode GB/s | Peer | Ratio | Of the roof |");
  std::puts("|---|--:|--:|--:|--:|--:|--:|--:|");
}

/// A peer or a roof of zero was not measured.
inline void printRow(
  const std::string& input, const Speeds& ours, const Speeds& peer, double roof = 0)
{
  std::printf("| %s |", input.c_str());
  for (const auto direction : { &Speeds::encode, &Speeds::decode })
  {
    const int digits = ours.*direction < 10 ? 2 : ours.*direction < 100 ? 1 : 0;
    std::printf(" %.*f |", digits, ours.*direction);
    peer.*direction > 0
      ? std::printf(" %.*f | %.1fx |", digits, peer.*direction, ours.*direction / peer.*direction)
      : std::printf(" | |");
  }
  roof > 0 ? std::printf(" %.0f%%, %.0f%% |\n", 100 * ours.encode / roof, 100 * ours.decode / roof)
           : std::printf(" |\n");
  std::fflush(stdout);
}

inline void require(bool condition, const std::string& what)
{
  if (!condition)
  {
    throw std::runtime_error("wrong result: " + what);
  }
}

} // namespace vkern::benchmark
