// Computes running sums, products, extremes, integrals and recurrences.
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

  /// The operation is Sum, Product, Min, Max, Integral (not with Flat) or SumProduct (not with
  /// All).
  Operation operation;
  bool isExclusive = false;
  bool isReversed = false;
  Missing missing{};

  /// SumProduct takes factors of the volume's size, with its component count or with one component.
  std::optional<Volume> factors{};

  bool givesDoubles = false; // for floats whose results no float holds
};

/// Holds the fill values of a scan.
struct ScanFills
{
  Fills ofValues;
  Fills ofFactors;

  /// These fill values stand where an integer result is missing. No true sum or product equals one
  /// of them.
  Fills ofResult{};
};

/// Scans a volume that lies on this rank. `result` has the volume's shape, and resultTypeOf() its
/// type. If `ranges` is given, the result must be interleaved, and its ranges are found while it is
/// in the cache. Throws OverflowError if an integer result overflows.
ScanFills scan(const Volume& volume, const ScanRequest& request, const Components& result,
  ValueRanges* ranges, Backend backend, const Progress& progress = {});

/// Scans a volume on any ranks, and gives each rank the boxes of the result that it wants. `ranges`
/// is left empty unless this rank wants one box, and can find its ranges on the way. Collective.
ScanFills scan(const Volume& volume, const ScanRequest& request, const std::vector<RankBox>& result,
  ValueRanges* ranges, Backend backend, const Progress& progress = {});

} // namespace vkern::reduce
