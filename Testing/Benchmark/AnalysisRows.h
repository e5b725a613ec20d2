#pragma once

#include <functional>
#include <string>

namespace vkern::benchmark
{

/// Times reductions, projections and scans of data in GPU memory, beside CUB and the memory's roof.
/// Each result is checked against the CPU's first. `isWanted` is given each row's table and name.
void printAnalysisRows(double copySpeed, const std::function<bool(const std::string&)>& isWanted);

} // namespace vkern::benchmark
