#include "Compression/CompressionEstimator.h"

#include "Arrays/Table.h"
#include "Compression/PieceLayoutCache.h"
#include "Core/Job.h"
#include "core/Overlaps.h"
#include "encoding/BlockAlignedPiece.h"
#include "sparse/SparseArray.h"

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

// A core codes a million values in about 5 ms. Many arrays share a budget, for the curve's sake.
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

/// Of the blocks and of the values of the dense pieces that are here.
std::pair<double, double> countedSharesOf(
  const std::vector<Piece>& pieces, const std::vector<PieceExtent>& extents)
{
  const Box whole = boundsOf(mapped(extents, &PieceExtent::all));
  std::array<Index, 2> blocks{};
  std::array<Index, 2> values{};
  for (std::size_t index = 0; index < extents.size(); ++index)
  {
    const Source& source = *pieces[index].values;
    if (source.rank() != kHere || sparse::asSparse(pieces[index].values))
    {
      continue;
    }
    for (const Box& box : extents[index].owned)
    {
      blocks[0] +=
        product(zfp::blocksOf(blocksStartingIn(box.relativeTo(whole.origin), whole.size).size));
      values[0] += product(box.size);
    }
    blocks[1] += product(zfp::blocksOf(source.shape().size));
    values[1] += product(source.shape().size);
  }
  const auto shareOf = [](const std::array<Index, 2>& counts)
  { return counts[1] > 0 ? static_cast<double>(counts[0]) / static_cast<double>(counts[1]) : 1; };
  return { shareOf(blocks), shareOf(values) };
}

} // namespace

CompressionEstimator::CompressionEstimator(
  Job& job, vtkDataObject* volume, zfp::Request request, const MissingValues& missing)
  : ranks_(job.ranks())
{
  PieceLayoutCache layouts(volume, job.grids);
  for (const VolumeArray& volumeArray : job.arrays)
  {
    job.progressOn(volumeArray);
    Array& array = arrays_.emplace_back();
    const std::vector<PieceExtent>& extents = layouts.of(volumeArray).extents;
    const std::vector<Piece> pieces = startRow(array.row, volumeArray, job.backend, extents);
    if (pieces.empty())
    {
      continue;
    }
    array.flags = mapped(volumeArray.pieces, &ArrayPiece::flags);
    std::tie(array.countedBlocks, array.countedValues) = countedSharesOf(pieces, extents);
    const Index sampled = std::clamp(kSampledValuesOfAll / static_cast<Index>(job.arrays.size()),
      kFewestSampledValues, kMaxSampledValues);
    request.carriedFills = missing.carriedBy(volumeArray);
    for (const Extrema& found : array.sample.emplace(pieces, request, sampled, ranks_).extrema())
    {
      if (const double range = found.shareOfInnerRange(1); range > 0)
      {
        ranges_.include({ range, range });
      }
      widestBits_ = std::max<int>(widestBits_, 8 * sizeOf(pieces.front().values->shape().type));
    }
  }
}

std::vector<double> CompressionEstimator::parametersFor(const zfp::Request& request) const
{
  if (request.mode == zfp::Mode::Lossless)
  {
    return { 0 };
  }
  if (request.mode == zfp::Mode::FixedRate)
  {
    return stepsBetween(widestBits_, 0.25);
  }
  if (request.mode == zfp::Mode::FixedPrecision)
  {
    return mapped(stepsBetween(widestBits_, 4), [](double planes) { return std::round(planes); });
  }
  const bool isRelative = request.mode == zfp::Mode::ErrorBound && request.isRelative;
  return isRelative || ranges_.highest < 0
    ? stepsBetween(kFinestShare, kCoarsestShare)
    : stepsBetween(kFinestShare * ranges_.lowest, kCoarsestShare * ranges_.highest);
}

CompressionCurve CompressionEstimator::estimateEach(
  const zfp::Request& request, const std::vector<double>& parameters) const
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
        zfp::Request tried = request;
        tried.parameter = parameters[tile / arrays];
        const zfp::Outcome outcome = array.sample->estimate(tried);
        for (const zfp::CompressedPiece& piece : outcome.pieces)
        {
          addPiece(row, piece);
        }
        row.compressedBytes =
          std::llround(array.countedBlocks * static_cast<double>(outcome.bytes));
        row.comparison.squaredError *= array.countedValues;
      }
    });
  for (CompressionEstimate& estimate : estimates)
  {
    estimate.rows = ranks_.allReduce(estimate.rows);
  }
  return estimates;
}

CompressionEstimate CompressionEstimator::estimate(const zfp::Request& request) const
{
  return estimateEach(request, { request.parameter }).front();
}

const CompressionCurve& CompressionEstimator::curve(const zfp::Request& request)
{
  CompressionCurve& curve = curves_[{ request.mode, request.isRelative }];
  if (curve.empty())
  {
    curve = estimateEach(request, parametersFor(request));
  }
  return curve;
}

CompressionEstimate CompressionEstimator::fit(const zfp::Request& request, double bytes)
{
  const auto fits = [&](const CompressionEstimate& estimate)
  { return static_cast<double>(estimate.total(&ReportRow::compressedBytes)) <= bytes; };
  const CompressionCurve& points = curve(request);
  const auto first = std::find_if(points.begin(), points.end(), fits);
  if (first == points.begin() || first == points.end())
  {
    return first == points.end() ? points.back() : points.front();
  }
  CompressionEstimate best = *first;
  for (double tooLarge = (first - 1)->parameter;;)
  {
    const double mean = std::sqrt(tooLarge) * std::sqrt(best.parameter);
    const double middle =
      request.mode == zfp::Mode::FixedPrecision ? std::round(mean) : rounded(mean);
    if (middle == tooLarge || middle == best.parameter || std::abs(middle / tooLarge - 1) < 0.005)
    {
      return best;
    }
    CompressionEstimate tried = estimateEach(request, { middle }).front();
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
