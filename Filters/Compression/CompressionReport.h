// The table on ZFPCompress's second port.
#pragma once

#include "Arrays/ArraySelection.h"
#include "zfp/Compress.h"

#include <string>

class vtkTable;

namespace vkern
{

struct ReportRow
{
  std::string array;
  bool isOnCells = false;
  Index values = 0;
  Index rawBytes = 0;
  Index compressedBytes = 0;
  double rate = std::numeric_limits<double>::quiet_NaN();
  double bound = std::numeric_limits<double>::quiet_NaN();
  std::vector<double> fills;      // rising
  ComponentComparison comparison; // of all components together
  double seconds = 0;
  std::string backend;
  std::string note;
  Exactness exactness = Exactness::None;

  /// Adds another part of the array.
  void include(const ReportRow& other);

  auto fields()
  {
    return std::tie(array, isOnCells, values, rawBytes, compressedBytes, rate, bound, fills,
      comparison, seconds, backend, note, exactness);
  }
};

/// Fills in the row's name, and its size for the `values` on this rank. Returns whether the array
/// is to be coded. If it is not, the row is complete.
bool startRow(ReportRow& row, const VolumeArray& array, Index values);

/// Counts the values itself, and returns the pieces to code, if any. With `extents`, only what each
/// piece owns counts.
std::vector<Piece> startRow(ReportRow& row, const VolumeArray& array, Backend backend,
  const std::vector<PieceExtent>& extents = {});

/// Adds the size and the errors of a compressed piece to its array's row.
void addPiece(ReportRow& row, const zfp::CompressedPiece& piece);

void fillReport(const std::vector<ReportRow>& rows, vtkTable* table);

} // namespace vkern
