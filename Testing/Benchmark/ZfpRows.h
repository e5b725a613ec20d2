#pragma once

#include "Benchmark/CodecTable.h"
#include "Support/Field.h"
#include "Support/LibZfp.h"

namespace vkern::benchmark
{

/// Times one mode on one input beside the fastest libzfp. Every result is checked before its
/// time is printed: against serial libzfp's, or in Error Bound against the bound.
class ZfpRows
{
public:
  ZfpRows(const std::vector<testing::LibZfp>& peers, const testing::Field& field,
    const zfp::Request& request, std::string name);

  /// ZFP alone, on data in GPU memory. `copySpeed` is the GB/s that a device copy moves.
  void printOnDevice(double copySpeed) const;

  /// ZFP alone, on one core.
  void printOnOneCore() const;

  /// From and to fresh host memory, range and error measured, on each back end.
  void printFromHost() const;

private:
  zfp::CompressedPiece compress(Backend backend) const;
  void check(const std::vector<zfp::StreamWord>& stream, const testing::Field& decoded) const;
  Result timeOurs(Space space, int repeats) const;
  Result timeZfp(const testing::Setting& setting, testing::LibZfp::Execution execution, Space space,
    int repeats) const;
  double ratioOf(Index bytes) const
  {
    return static_cast<double>(field_.shape.bytes()) / static_cast<double>(bytes);
  }

  const std::vector<testing::LibZfp>& peers_;
  const testing::Field& field_;
  zfp::Request request_;
  std::string name_;
  zfp::CompressedPiece compressed_;
  testing::Setting setting_;
  std::vector<zfp::StreamWord> expectedStart_;
  testing::Field expectedValues_;
};

} // namespace vkern::benchmark
