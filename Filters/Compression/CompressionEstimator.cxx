#include "Compression/CompressionEstimator.h"

#include "Arrays/ArraySource.h"
#include "Arrays/Table.h"
#include "Compression/ArrayCompression.h"
#include "Grid/GridPoints.h"

#include <vtkDoubleArray.h>

#include <charconv>
#include <cmath>

namespace vkern
{
namespace
{

// Errors as shares of the range. Below the first, floats are as good as lossless.
constexpr double kFinestShare = 1e-7;
constexpr double kCoarsestShare = 1e-1;
constexpr int kCurvePoints = 13;

// A core codes a million values in 5 to 10 ms. Many arrays share a budget, for the curve's sake.
constexpr Index kMaxSampledValues = 1 << 20;
constexpr Index kFewestSampledValues = 1 << 18;
constexpr Index kSampledValuesOfAll = 1 << 22;

/// To three digits, which a user can read and type again.
double rounded(double value)
{
  char text[16];
  const char* end =
    std::to_chars(text, std::end(text), value, std::chars_format::scientific, 2).ptr;
  std::from_chars(text, end, value);
  return value;
}

/// In equal ratios.
std::vector<double> stepsBetween(double first, double last)
{
  return generated(kCurvePoints,
    [&](int step)
    {
      const double share = static_cast<double>(step) / (kCurvePoints - 1);
      return rounded(std::pow(first, 1 - share) * std::pow(last, share));
    });
}

void addEstimate(ReportRow& row, const CompressionSample& sample, const Request& request)
{
  for (const CompressedPiece& piece : sample.estimate(request))
  {
    addPiece(row, piece);
  }
}

} // namespace

CompressionEstimator::CompressionEstimator(Job& job, vtkDataObject* volume, Request request,
  const ArraySettings& settings, const MissingValues& missing, bool compressesPoints)
  : request_(std::move(request))
  , ranks_(job.ranks())
{
  request_.parameter = std::nan(""); // which an array's own setting replaces
  const Index sampled =
    std::clamp(kSampledValuesOfAll / std::max<Index>(static_cast<Index>(job.arrays.size()), 1),
      kFewestSampledValues, kMaxSampledValues);
  PieceLayoutCache layouts(volume, job.grids);
  for (const VolumeArray& volumeArray : job.arrays)
  {
    job.progressOn(volumeArray);
    Array& array = arrays_.emplace_back();
    const PieceLayout& layout = layouts.of(volumeArray);
    const std::vector<Piece> pieces = startRow(array.row, volumeArray, job.backend, layout.extents);
    if (pieces.empty())
    {
      continue;
    }
    Request own = settings.requestFor(volumeArray.name, request_);
    own.carriedFills = missing.carriedBy(volumeArray);
    CompressionSample sample(pieces, own, sampled, layout);
    if (!std::isnan(own.parameter))
    {
      addEstimate(array.row, sample, own);
      continue;
    }
    array.flags = mapped(volumeArray.pieces, &ArrayPiece::flags);
    for (const Extrema& found : array.sample.emplace(std::move(sample)).extrema())
    {
      if (const double range = found.shareOfInnerRange(1); range > 0)
      {
        ranges_.include({ range, range });
      }
      widestBits_ = std::max<int>(widestBits_, 8 * sizeOf(pieces.front().values->shape().type));
    }
  }
  if (compressesPoints)
  {
    addPoints(job, layouts, sampled);
  }
}

void CompressionEstimator::addPoints(const Job& job, PieceLayoutCache& layouts, Index sampledValues)
{
  ReportRow row;
  const Request lossless = zfp::losslessWith({});
  const auto pointsOf = [](vtkDataSet* grid)
  { return Piece{ sourceOf(geometryOf(grid).front(), sizeOf(grid, false)) }; };
  for (const auto& [type, grids] : startPointsRow(row, layouts, job))
  {
    addEstimate(row, { mapped(grids, pointsOf), lossless, sampledValues }, lossless);
  }
  if (!row.array.empty())
  {
    arrays_.emplace_back().row = row;
  }
}

std::vector<double> CompressionEstimator::parameters() const
{
  if (request_.mode == Mode::Lossless)
  {
    return { 0 };
  }
  if (request_.mode == Mode::FixedRate)
  {
    return stepsBetween(widestBits_, 0.25);
  }
  if (request_.mode == Mode::FixedPrecision)
  {
    return mapped(stepsBetween(widestBits_, 4), [](double planes) { return std::round(planes); });
  }
  const bool isRelative = request_.mode == Mode::PointwiseBound ||
    (request_.mode == Mode::ErrorBound && request_.isRelative);
  return isRelative || ranges_.highest < 0
    ? stepsBetween(kFinestShare, kCoarsestShare)
    : stepsBetween(kFinestShare * ranges_.lowest, kCoarsestShare * ranges_.highest);
}

CompressionCurve CompressionEstimator::estimateEach(const std::vector<double>& parameters) const
{
  const auto arrays = static_cast<Index>(arrays_.size());
  CompressionCurve estimates = mapped(parameters, [&](double parameter)
    { return CompressionEstimate{ parameter, std::vector<ReportRow>(arrays) }; });
  forEachTile(Backend::Cpu, static_cast<Index>(estimates.size()) * arrays, {},
    [&](Index tile, Stage& /*stage*/)
    {
      const Array& array = arrays_[tile % arrays];
      ReportRow& row = estimates[tile / arrays].rows[tile % arrays] = array.row;
      if (array.sample)
      {
        Request tried = request_;
        tried.parameter = parameters[tile / arrays];
        addEstimate(row, *array.sample, tried);
      }
    });
  for (CompressionEstimate& estimate : estimates)
  {
    estimate.rows = ranks_.allReduce(estimate.rows);
  }
  return estimates;
}

CompressionEstimate CompressionEstimator::estimate(double parameter) const
{
  return estimateEach({ parameter }).front();
}

const CompressionCurve& CompressionEstimator::curve()
{
  if (curve_.empty())
  {
    curve_ = estimateEach(parameters());
  }
  return curve_;
}

CompressionEstimate CompressionEstimator::fit(double bytes)
{
  const auto fits = [&](const CompressionEstimate& estimate)
  { return static_cast<double>(estimate.total(&ReportRow::compressedBytes)) <= bytes; };
  const CompressionCurve& points = curve();
  const auto first = std::find_if(points.begin(), points.end(), fits);
  if (first == points.begin() || first == points.end())
  {
    return first == points.end() ? points.back() : points.front();
  }
  CompressionEstimate best = *first;
  for (double tooLarge = (first - 1)->parameter;;)
  {
    const double mean = std::sqrt(tooLarge) * std::sqrt(best.parameter);
    const double middle = request_.mode == Mode::FixedPrecision ? std::round(mean) : rounded(mean);
    if (middle == tooLarge || middle == best.parameter || std::abs(middle / tooLarge - 1) < 0.005)
    {
      return best;
    }
    CompressionEstimate tried = estimate(middle);
    if (fits(tried))
    {
      best = std::move(tried);
    }
    else
    {
      tooLarge = middle;
    }
  }
}

void fillEstimates(const CompressionCurve& estimates, vtkTable* table)
{
  std::vector<double> parameters;
  std::vector<ReportRow> rows;
  for (const CompressionEstimate& estimate : estimates)
  {
    append(rows, estimate.rows);
    parameters.resize(rows.size(), estimate.parameter);
  }
  addColumn<vtkDoubleArray>(table, "Parameter", parameters, [](double value) { return value; });
  fillReport(rows, table);
  table->RemoveColumnByName("Seconds");
  table->RemoveColumnByName("Backend");
  addColumn<vtkDoubleArray>(table, "RelativeError", rows,
    [](const ReportRow& row)
    {
      const auto& [lowest, highest] = row.comparison.original;
      return highest > lowest ? row.comparison.maxError / (highest - lowest) : 0;
    });
}

} // namespace vkern
