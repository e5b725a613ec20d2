// Estimates what ZFPCompress would report for any mode and parameter, from samples of its arrays.
#pragma once

#include "Arrays/MissingValues.h"
#include "Compression/CompressionReport.h"
#include "zfp/estimate/CompressionSample.h"

#include <map>
#include <optional>

namespace vkern
{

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
  /// Draws the samples. Later requests may differ in mode, parameter and isRelative. The arrays
  /// must outlive the estimator. All methods are collective.
  CompressionEstimator(
    Job& job, vtkDataObject* volume, zfp::Request request, const MissingValues& missing);

  CompressionEstimate estimate(const zfp::Request& request) const;

  /// Returns estimates for the parameters that are of use in the request's mode.
  const CompressionCurve& curve(const zfp::Request& request);

  /// Returns the estimate with the least loss that fits `bytes`, within the range of the curve's
  /// parameters. If none fits, returns the smallest.
  CompressionEstimate fit(const zfp::Request& request, double bytes);

private:
  struct Array
  {
    ReportRow row;
    std::optional<zfp::CompressionSample> sample; // none if it stays plain

    /// The sample stands for whole pieces, but only these shares of their blocks and values count.
    double countedBlocks = 1;
    double countedValues = 1;

    /// The sample may point into these flags, which the input does not hold.
    std::vector<vtkSmartPointer<vtkUnsignedCharArray>> flags;
  };

  std::vector<double> parametersFor(const zfp::Request& request) const;
  CompressionCurve estimateEach(
    const zfp::Request& request, const std::vector<double>& parameters) const;

  Ranks ranks_;
  std::vector<Array> arrays_;
  Interval ranges_; // the narrowest and the widest of any component
  int widestBits_ = 32;
  std::map<std::pair<zfp::Mode, bool>, CompressionCurve> curves_;
};

/// Fills `table` with the report's columns that do not depend on a run, and with Parameter and
/// RelativeError.
void fillEstimates(const CompressionCurve& estimates, vtkTable* table);

} // namespace vkern
