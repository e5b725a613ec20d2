#include "estimate/CompressionSample.h"

#include "measure/FillFinder.h"
#include "pyramid/Compress.h"
#include "source/Conversion.h"
#include "sparse/compress/SparseZfp.h"
#include "zfp/Compress.h"

#include <cmath>

namespace vkern
{
namespace
{

// Chunks are drawn by their costs at this parameter, which is in the middle of the useful ones.
constexpr double kTypicalBound = 1e-3;

/// The two lowest and the two highest values of each component. It has no weight: beside a sample,
/// it has ZFP find the ranges that it would find for the whole array.
Stratum extremesOf(const std::vector<Extrema>& extrema, ScalarType type)
{
  const Shape shape{ type, { 4, 1, 1 }, static_cast<int>(extrema.size()) };
  const double largest = isFloating(type) ? HUGE_VAL : 0x1p53; // from which integers are lossless
  std::vector<double> values;
  for (const auto extreme :
    { &Extrema::lowest, &Extrema::aboveLowest, &Extrema::belowHighest, &Extrema::highest })
  {
    for (const Extrema& found : extrema)
    {
      const double value =
        found.count > 0 ? std::clamp(found.*extreme, found.lowest, found.highest) : 0;
      values.push_back(std::clamp(value, -largest, largest));
    }
  }
  std::vector<std::byte> tuples(shape.bytes());
  convert(interleaved(values.data(), { ScalarType::Float64, shape.size, shape.components }),
    interleaved(tuples.data(), shape));
  Stratum stratum = stratumOf(std::move(tuples), shape);
  stratum.byteWeight = stratum.errorWeight = 0;
  return stratum;
}

/// Makes the result for each stratum stand for its part of the array.
std::vector<CompressedPiece> weighted(
  std::vector<CompressedPiece> results, const std::vector<Stratum>& strata)
{
  for (std::size_t index = 0; index < strata.size(); ++index)
  {
    const Stratum& stratum = strata[index];
    CompressedPiece& piece = results[index];
    piece.countedBytes = std::llround(stratum.byteWeight * static_cast<double>(piece.countedBytes));
    for (ComponentComparison& component : piece.comparison.components)
    {
      component = stratum.errorWeight > 0 ? component : ComponentComparison{ component.original };
      component.weigh(stratum.errorWeight);
    }
  }
  return results;
}

} // namespace

CompressionSample::CompressionSample(const std::vector<Piece>& pieces, const Request& request,
  Index sampledValues, const PieceLayout& layout)
{
  const Shape& shape = pieces.front().values->shape();
  const sparse::ActiveValues active(pieces, request, layout);
  const std::vector<Piece> here =
    filtered(active.rows, [](const Piece& row) { return row.values->rank() == kHere; });
  const auto bytes =
    static_cast<double>(sumOf(here, [](const Piece& row) { return row.values->shape().bytes(); }));
  const bool mayLose = isFloating(shape.type) || request.lossyIntegers;
  if (active.usesPyramid)
  {
    const pyramid::Statistics& statistics = statistics_.emplace(active.statistics());
    Request typical = request;
    typical.parameter = kTypicalBound;
    typical.isRelative = true;

    // A chunk is so large that this sample needs twice the values.
    chunks_.emplace(active.rows, active.layoutOfRows(), 2 * sampledValues,
      pyramid::Plan::of(statistics, typical));
    extrema_ = mayLose ? statistics.extrema : extrema_;
    fills_ = statistics.fills;
    uncoded_ = active.withoutRows();
    mostCodedBytes_ = active.isSparse ? bytes : mostCodedBytes_;
    return;
  }

  blocks_ = sparse::sampleForZfp(
    active, static_cast<double>(sampledValues * sizeOf(shape.type)) / std::max(bytes, 1.0));
  FillFinder finder(
    { request.fills, active.request.findsSentinels }, active.request.carriedFills, shape, [&]
    { return mapped(here, [](const Piece& row) { return searchable(row.values, row.blanks); }); },
    layout.ranks);
  if (mayLose)
  {
    finder.search();
    extrema_ = finder.extrema();
    blocks_.push_back(extremesOf(extrema_, shape.type));
  }
  fills_ = finder.fills();
}

std::vector<CompressedPiece> CompressionSample::estimate(Request request) const
{
  request.carriedFills = fills_;
  request.findsSentinels = false;
  return chunks_ && statistics_
    ? estimateFrom(*chunks_, *statistics_, request)
    : weighted(zfp::compress(mapped(blocks_, &Stratum::piece), request, Backend::Cpu), blocks_);
}

std::vector<CompressedPiece> CompressionSample::estimateFrom(const pyramid::ChunkSample& chunks,
  const pyramid::Statistics& statistics, const Request& request) const
{
  const std::optional<pyramid::Plan> plan = pyramid::Plan::of(statistics, request);
  const std::vector<Stratum> strata = chunks.strataFor(plan);
  const std::vector<Piece> pieces = mapped(strata, &Stratum::piece);
  std::vector<CompressedPiece> results =
    weighted(plan ? pyramid::compress(pieces, *plan, Backend::Cpu)
                  : zfp::compress(pieces, zfp::losslessWith(fills_), Backend::Cpu),
      strata);

  // The rest has the whole array's ranges, and takes back what coding would add to a plain size.
  const auto coded = static_cast<double>(sumOf(results, &CompressedPiece::countedBytes));
  CompressedPiece& rest = results.emplace_back(uncoded_);
  rest.countedBytes -= std::llround(std::max(coded - mostCodedBytes_, 0.0));
  for (const Extrema& found : statistics.extrema)
  {
    rest.comparison.components.push_back({ { found.lowest, found.highest } });
  }
  return results;
}

} // namespace vkern
