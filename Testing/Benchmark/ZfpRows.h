#pragma once

#include "Benchmark/CuSZp.h"
#include "Benchmark/Table.h"
#include "Support/Field.h"
#include "Support/LibZfp.h"

namespace vkern::benchmark
{

struct Peers
{
  std::vector<testing::LibZfp> zfp;
  std::optional<CuSZp> cuSZp;
};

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

/// Times one mode on one input beside the fastest of the peers. Every result is checked before its
/// time is printed: against serial libzfp's, or in Error Bound against the bound.
class ZfpRows
{
public:
  ZfpRows(
    const Peers& peers, const testing::Field& field, const zfp::Request& request, std::string name);

  /// The codec alone, on data in GPU memory. `copySpeed` is the GB/s that a device copy moves.
  void printOnDevice(double copySpeed) const;

  /// The codec alone, on one core.
  void printOnOneCore() const;

  /// From and to fresh host memory, range and error measured, on each back end.
  void printFromHost() const;

private:
  zfp::CompressedPiece compress(Backend backend) const;
  void check(const std::vector<zfp::StreamWord>& stream, const testing::Field& decoded) const;
  Result timeOurs(Space space, int repeats) const;
  Result timeZfp(const testing::Setting& setting, testing::LibZfp::Execution execution, Space space,
    int repeats) const;
  Result timeCuSZp() const;
  double ratioOf(Index bytes) const
  {
    return static_cast<double>(field_.shape.bytes()) / static_cast<double>(bytes);
  }

  const Peers& peers_;
  const testing::Field& field_;
  zfp::Request request_;
  std::string name_;
  zfp::CompressedPiece compressed_; // gives Error Bound its tolerance and extremes
  testing::Setting setting_;
  std::vector<zfp::StreamWord> expectedStart_;
  testing::Field expectedValues_;
};

} // namespace vkern::benchmark
