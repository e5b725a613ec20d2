#pragma once

#include <functional>
#include <string>

namespace vkern::benchmark
{

/// The commands of Python interpreters that have these packages, or empty to go without that peer.
struct SparsePeers
{
  std::string torch;
  std::string openVdb;
};

/// Dense to sparse and the insertion of points, for the rows whose table and name are wanted.
void printSparseRows(
  const std::function<bool(const std::string&)>& isWanted, const SparsePeers& peers);

} // namespace vkern::benchmark
