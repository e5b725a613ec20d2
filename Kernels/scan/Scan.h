// Running sums, products, extremes, integrals and recurrences.
#pragma once

#include "measure/ValueRanges.h"
#include "reduce/Projection.h"

#include <optional>

namespace vkern::reduce
{

enum class ScanAxis : std::uint8_t
{
  X,
  Y,
  Z,
  All, // each axis that is longer than one, in turn
  Flat // the order of memory
};

struct ScanRequest
{
  ScanAxis axis;

  /// Sum, Product, Min, Max, Integral (not Flat) or SumProduct (not All).
  Operation operation;
  bool isExclusive = false;
  bool isReversed = false;
  Missing missing{};

  /// For SumProduct: of the volume's size, with its component count or one.
  std::optional<Volume> factors{};

  bool givesDoubles = false; // for floats whose results no float holds
};

/// The fill values of a scan.
struct ScanFills
{
  Fills ofValues;
  Fills ofFactors;

  /// These stand where an integer result is missing. No true sum or product equals one of them.
  Fills ofResult{};
};

/// `result` has the volume's shape, and resultTypeOf() its type. If `ranges` is given, the result
/// is interleaved, and is measured while it is in the cache. Throws OverflowError if an integer
/// result overflows.
ScanFills scan(const Volume& volume, const ScanRequest& request, const Components& result,
  ValueRanges* ranges, Backend backend, const Progress& progress = {});

/// Likewise for a volume on any ranks, which get the boxes of the result that they want. `ranges`
/// is left empty unless this rank wants one box, and can measure that on its way.
ScanFills scan(const Volume& volume, const ScanRequest& request, const std::vector<Place>& result,
  ValueRanges* ranges, Backend backend, const Progress& progress = {});

} // namespace vkern::reduce
