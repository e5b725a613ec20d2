#include "zfp/estimate/CompressionSample.h"

#include "measure/FillFinder.h"
#include "source/Conversion.h"
#include "sparse/SparseArray.h"
#include "zfp/sparse/CompressSparse.h"

#include <cmath>

namespace vkern::zfp
{
namespace
{

/// The two lowest and the two highest values of each component. It has no weight: beside a sample,
/// it has the codec find the bounds that it would find for the whole array.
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
  stratum.blockWeight = stratum.valueWeight = 0;
  return stratum;
}

} // namespace

CompressionSample::CompressionSample(
  const std::vector<Piece>& pieces, const Request& request, Index sampledValues, const Ranks& ranks)
{
  const Shape& shape = pieces.front().values->shape();
  const ScalarType floating = codedTypeOf(shape.type, false);
  std::vector<Piece> here;
  std::copy_if(pieces.begin(), pieces.end(), std::back_inserter(here),
    [](const Piece& piece) { return piece.values->rank() == kHere; });
  Sources coded;
  Index values = 0;
  for (const Piece& piece : here)
  {
    const auto array = sparse::asSparse(piece.values);
    coded.push_back(array ? converted(array->values(), floating)
                          : converted(piece.values, floating, piece.blanks));
    values += product(coded.back()->shape().size) * shape.components;
  }
  const double share =
    static_cast<double>(sampledValues) / static_cast<double>(std::max<Index>(values, 1));
  strata_ = here.empty() ? std::vector<Stratum>() : sampleBlocks(here, share);
  FillFinder finder(
    { request.fills, request.findsSentinels }, request.carriedFills, shape, [&] { return coded; },
    ranks);
  if (isFloating(shape.type) || request.lossyIntegers)
  {
    finder.search();
    extrema_ = finder.extrema();
    strata_.push_back(extremesOf(extrema_, shape.type));
  }
  fills_ = finder.fills();
}

Outcome CompressionSample::estimate(Request request) const
{
  request.carriedFills = fills_;
  request.findsSentinels = false;
  std::vector<Piece> pieces;
  pieces.reserve(strata_.size());
  for (const Stratum& stratum : strata_)
  {
    pieces.push_back(stratum.piece);
  }
  Outcome outcome{ sparse::isAnySparse(pieces) ? compressSparse(pieces, request, Backend::Cpu)
                                               : compress(pieces, request, Backend::Cpu) };
  for (std::size_t index = 0; index < strata_.size(); ++index)
  {
    const Stratum& stratum = strata_[index];
    CompressedPiece& piece = outcome.pieces[index];
    outcome.bytes +=
      std::llround(stratum.blockWeight * static_cast<double>(piece.source->storedBytes()));
    for (ComponentComparison& component : piece.comparison.components)
    {
      const bool counts = stratum.valueWeight > 0;
      component.squaredError = counts ? component.squaredError * stratum.valueWeight : 0;
      component.maxError = counts ? component.maxError : 0;
    }
  }
  return outcome;
}

} // namespace vkern::zfp
