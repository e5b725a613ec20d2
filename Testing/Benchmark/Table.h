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

/// What is zero was not measured.
struct Result
{
  double encode = 0;
  double decode = 0;
  double ratio = 0; // of compression
};

inline void printHeading(const std::string& title)
{
  std::printf("\n## %s\n\n", title.c_str());
  std::puts("| Input | Encode GB/s | Peer | Faster | Decode GB/s | Peer | Faster | Ratio | Peer | "
            "Of the roof |");
  std::puts("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
}

inline void printCell(double value, const char* unit = "")
{
  const int digits = value < 10 && !*unit ? 2 : value < 100 ? 1 : 0;
  value > 0 ? std::printf(" %.*f%s |", digits, value, unit) : std::printf(" |");
}

inline void printRow(
  const std::string& input, const Result& ours, const Result& peer, double roof = 0)
{
  std::printf("| %s |", input.c_str());
  for (const auto direction : { &Result::encode, &Result::decode })
  {
    printCell(ours.*direction);
    printCell(peer.*direction);
    printCell(peer.*direction > 0 ? ours.*direction / peer.*direction : 0, "x");
  }
  printCell(ours.ratio);
  printCell(peer.ratio);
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
