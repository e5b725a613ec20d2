// Replaces the arrays of a dataset by compressed ones.
#pragma once

#include "Compression/CompressionReport.h"
#include "Compression/PieceLayoutCache.h"
#include "Core/Job.h"

#include <map>

namespace vkern
{

/// What earlier compressions have done to an array.
struct History
{
  /// The largest error that any piece on any rank already has.
  double bound = 0;

  /// Has an entry for each piece if all of them are already stored as the request asks.
  std::vector<CompressedPiece> kept{};
};

/// Puts the result for each piece in the place of its array, and completes the row. Collective.
void storeResults(ReportRow& row, const VolumeArray& array,
  const std::vector<CompressedPiece>& results, const Request& request, Backend backend,
  const Ranks& ranks, const History& history = {});

/// Compresses one of the job's arrays, and returns its row of the report. An array that was
/// compressed with the same settings keeps its stored form. Collective.
ReportRow compressArray(const VolumeArray& array, const PieceLayout& layout, const Request& request,
  Job& job, bool addsErrors);

ReportRow emptyPointsRow();

/// Gives a curvilinear grid its compressed points, and adds them to their row.
void storePoints(ReportRow& row, vtkDataSet* grid, const CompressedPiece& result, Backend backend);

/// Does what startRow() does for the points of the job's curvilinear grids, and leaves the row
/// without a name if there are none. Returns this rank's grids by the VTK type of their points.
/// Collective.
std::map<int, std::vector<vtkDataSet*>> startPointsRow(
  ReportRow& row, PieceLayoutCache& layouts, const Job& job);

/// Compresses the points of the job's curvilinear grids without loss. Returns their row of the
/// report, or no row if there are no such grids. Collective.
std::vector<ReportRow> compressPoints(PieceLayoutCache& layouts, const Job& job);

} // namespace vkern
