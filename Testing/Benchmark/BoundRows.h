// Times the kernels of Error Bound. Every value is checked against the bound before a time is
// printed.
#pragma once

#include "Benchmark/CuSZp.h"
#include "Benchmark/Fsz.h"
#include "Support/Field.h"
#include "encoding/Request.h"

#include <optional>

namespace vkern::benchmark
{

struct BoundPeers
{
  std::optional<CuSZp> cuSZp;
  std::optional<Fsz> fsz;
};

/// Prints a row for each peer. `copySpeed` is the GB/s that a device copy moves.
void printBoundOnDevice(const testing::Field& field, const Request& request,
  const std::string& name, const BoundPeers& peers, double copySpeed);

void printBoundOnOneCore(
  const testing::Field& field, const Request& request, const std::string& name);

void requireBound(const testing::Field& field, const testing::Field& decoded, double bound,
  const std::string& name);

} // namespace vkern::benchmark
