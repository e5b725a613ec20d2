// Replaces the arrays of a dataset by compressed ones.
#pragma once

#include "Compression/CompressionReport.h"
#include "Compression/PieceLayoutCache.h"
#include "Core/Job.h"

#include <map>

namespace vkern
{

/// Compresses one of the job's arrays, and returns its row of the report. An array that was
/// compressed with the same settings keeps its stored form. Collective.
ReportRow compressArray(const VolumeArray& array, const PieceLayout& layout, const Request& request,
  Job& job, bool addsErrors);

/// Does what startRow() does for the points of the job's curvilinear grids, and leaves the row
/// without a name if there are none. Returns this rank's grids by the VTK type of their points.
/// Collective.
std::map<int, std::vector<vtkDataSet*>> startPointsRow(
  ReportRow& row, PieceLayoutCache& layouts, const Job& job);

/// Compresses the points of the job's curvilinear grids without loss. Returns their row of the
/// report, or no row if there are no such grids. Collective.
std::vector<ReportRow> compressPoints(PieceLayoutCache& layouts, const Job& job);

} // namespace vkern
