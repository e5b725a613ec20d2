// The table on ZFPCompress's second port.
#pragma once

#include "measure/Comparison.h"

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
  double rate = 0;
  ComponentComparison comparison; // of all components together
  double seconds = 0;
  std::string backend;
  std::string note;
};

void fillReport(const std::vector<ReportRow>& rows, vtkTable* table);

} // namespace vkern
