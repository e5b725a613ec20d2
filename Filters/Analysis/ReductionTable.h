#pragma once

#include "Analysis/Analysis.h"
#include "reduce/Reduction.h"

class vtkTable;

namespace vkern
{

/// Fills the table from the reduction of the analysis's volumes. Throws OverflowError if an integer
/// sum overflows.
void fillReductionTable(const Analysis& analysis, const reduce::Reduction& reduction,
  const std::string& whyNoIntegral, vtkTable* table);

} // namespace vkern
