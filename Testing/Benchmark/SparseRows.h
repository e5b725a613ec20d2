#pragma once

#include <functional>
#include <string>

namespace vkern::benchmark
{

/// Dense to sparse and the insertion of points, for the rows whose table and name are wanted.
/// `python` is an interpreter that has PyTorch with CUDA, or empty to go without that peer.
void printSparseRows(
  const std::function<bool(const std::string&)>& isWanted, const std::string& python);

} // namespace vkern::benchmark
