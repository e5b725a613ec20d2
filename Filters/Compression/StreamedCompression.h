// Compresses a grid that does not fit into memory, from passes over its sub-extents.
#pragma once

#include "Compression/CompressionReport.h"
#include "Core/Job.h"
#include "Core/SubExtentInput.h"

namespace vkern
{

/// The job's one grid must be a deep copy of the input's probe. It becomes this rank's piece, with
/// each of the job's arrays compressed as its entry in `requests` asks, and with all others plain.
/// All arrays share each pass. Returns the rows of the report. Collective.
std::vector<ReportRow> compressStreamed(const SubExtentInput& input, const Job& job,
  const std::vector<Request>& requests, bool compressesPoints);

} // namespace vkern
