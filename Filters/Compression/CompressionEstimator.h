// Estimates what ZFPCompress would report for any mode and parameter, from samples of its arrays.
#pragma once

#include "Arrays/MissingValues.h"
#include "Compression/CompressionReport.h"
#include "Compression/CompressionSettings.h"
#include "estimate/CompressionSample.h"

#include <optional>

namespace vkern
{

class PieceLayoutCache;
struct Job;

struct CompressionEstimate
{
  double parameter = 0;
  std::vector<ReportRow> rows = {};

  Index total(Index ReportRow::* column) const { return sumOf(rows, column); }
};

/// The estimates run from the largest size to the smallest.
using CompressionCurve = std::vector<CompressionEstimate>;

class CompressionEstimator
{
public:
  /// Draws the samples. An array that `settings` names has its own parameter in every estimate, and
  /// the others have the mode of `request`. The arrays must outlive the estimator. All methods are
  /// collective.
  CompressionEstimator(Job& job, vtkDataObject* volume, Request request,
    const ArraySettings& settings, const MissingValues& missing, bool compressesPoints);

  CompressionEstimate estimate(double parameter) const;

  /// Returns estimates for the parameters that are of use in the mode.
  const CompressionCurve& curve();

  /// Returns the estimate with the least loss that fits `bytes`, within the range of the curve's
  /// parameters. If none fits, returns the smallest.
  CompressionEstimate fit(double bytes);

private:
  struct Array
  {
    ReportRow row;
    std::optional<CompressionSample> sample; // none if the row is complete

    /// The sample may point into these flags, which the input does not hold.
    std::vector<vtkSmartPointer<vtkUnsignedCharArray>> flags;
  };

  void addPoints(const Job& job, PieceLayoutCache& layouts, Index sampledValues);
  std::vector<double> parameters() const;
  CompressionCurve estimateEach(const std::vector<double>& parameters) const;

  Request request_;
  Ranks ranks_;
  std::vector<Array> arrays_;
  Interval ranges_; // the narrowest and the widest of any component
  int widestBits_ = 32;
  CompressionCurve curve_;
};

/// Fills `table` with the report's columns that do not depend on a run, and with Parameter and
/// RelativeError.
void fillEstimates(const CompressionCurve& estimates, vtkTable* table);

} // namespace vkern
