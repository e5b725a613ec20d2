// The table in which codecs are compared.
#pragma once

#include "Benchmark/Table.h"

namespace vkern::benchmark
{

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

inline void waitForDevice()
{
  if constexpr (gpu::kBuilt)
  {
    if (gpu::isStarted() && gpu::whyUnavailable().empty())
    {
      gpu::synchronize(nullptr);
    }
  }
}

template <class Call>
double speedOf(Index bytes, int repeats, Call call)
{
  return gigabytesPerSecond(bytes, repeats,
    [&]
    {
      call();
      waitForDevice();
    });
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

} // namespace vkern::benchmark
