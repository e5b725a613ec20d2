// The table on ZFPCompress's second port.
#pragma once

#include "Volume.h"
#include "sparse/Compression.h"

#include <set>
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
  std::set<double> fills;
  ComponentComparison comparison; // of all components together
  double seconds = 0;
  std::string backend;
  std::string note;
};

/// Fills in the row's name, values and rawBytes, and gives the pieces to code. For an array that
/// stays plain there are none, and the row is complete.
std::vector<zfp::Piece> startRow(ReportRow& row, const VolumeArray& array, Backend backend);

/// Adds what a piece of the row's array came to.
void addPiece(ReportRow& row, const sparse::CompressedPiece& piece);

void fillReport(const std::vector<ReportRow>& rows, vtkTable* table);

} // namespace vkern
