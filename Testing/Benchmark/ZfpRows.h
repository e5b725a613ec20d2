#pragma once

#include "Benchmark/Table.h"
#include "Support/Field.h"
#include "Support/LibZfp.h"

namespace vkern::benchmark
{

/// Times the fixed-rate codec on one input beside the fastest of the peers. Every result is checked
/// against serial libzfp's before its time is printed.
class ZfpRows
{
public:
  ZfpRows(const std::vector<testing::LibZfp>& peers, const testing::Field& field, double rate,
    std::string name);

  /// The codec alone, on data in GPU memory. `copySpeed` is the GB/s that a device copy moves.
  void printOnDevice(double copySpeed) const;

  /// The codec alone, on one core.
  void printOnOneCore() const;

  /// From and to fresh host memory, range and error measured, on each back end.
  void printFromHost() const;

private:
  struct Coder;
  Speeds time(const Coder& coder, Space space, int repeats, bool isChecked) const;
  Speeds timePeers(testing::LibZfp::Execution execution, Space space, int repeats) const;
  Speeds timeOurs(Space space, int repeats) const;

  const std::vector<testing::LibZfp>& peers_;
  const testing::Field& field_;
  std::string name_;
  int dims_;
  double rate_;
  std::vector<zfp::StreamWord> expectedStream_;
  testing::Field expectedValues_;
};

/// The GB/s of a large copy on the device, counting reads and writes.
double measureCopySpeed();

} // namespace vkern::benchmark
