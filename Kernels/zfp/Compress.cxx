#include "zfp/Compress.h"

#include "measure/Survey.h"
#include "runtime/Error.h"
#include "zfp/Conversion.h"
#include "zfp/Tolerance.h"

namespace vkern::zfp
{
namespace
{

// For Auto, by the number of dimensions. Measured on a Xeon core with AVX-512, float32 at rate 8.
constexpr double kCompressedBytesPerCoreSecond[] = { 0.2e9, 0.35e9, 0.6e9 };

constexpr double kLargestExactInteger = 0x1p53;

/// The work on all pieces of one array.
class Compressor
{
public:
  Compressor(const std::vector<Piece>& pieces, const Request& request, Backend backend,
    const Progress& progress)
    : pieces_(pieces)
    , request_(request)
    , backend_(backend)
    , progress_(progress)
    , shape_(pieces.front().source->shape())
  {
    const bool isFloat = isFloating(shape_.type);
    chooseType(request.mode == Mode::Lossless || !(isFloat || request.lossyIntegers));
    fills_.assign(shape_.components, fillsInType(request.fills, codedTypeOf(shape_.type, false)));
    if (fills_.front().size() > kMostFillValues - 2) // two are kept for sentinels
    {
      throw InputError(
        "FillValues lists more than " + std::to_string(kMostFillValues - 2) + " numbers.");
    }
    if (!isLossless_ && !isFloat && surveyExceedsDouble())
    {
      chooseType(true);
    }
  }

  std::vector<CompressedPiece> run()
  {
    if (request_.mode == Mode::ErrorBound && !isLossless_)
    {
      surveyAll();
      return compressAll();
    }
    // Only data that is large enough to hold a sentinel pays for the search.
    std::vector<CompressedPiece> results = compressAll();
    if (!isLossless_ && request_.findsSentinels && mayHoldSentinel(results) && surveyAll())
    {
      results.clear();
      results = compressAll();
    }
    return results;
  }

private:
  void chooseType(bool isLossless)
  {
    isLossless_ = isLossless;
    codedType_ = codedTypeOf(shape_.type, isLossless);
    masked_.clear();
    for (const Piece& piece : pieces_)
    {
      masked_.push_back(converted(piece.source, codedType_, isLossless ? Blanks{} : piece.blanks));
    }
  }

  bool surveyExceedsDouble()
  {
    Sources exact;
    for (const Piece& piece : pieces_)
    {
      exact.push_back(converted(piece.source, codedType_));
    }
    integerRanges_ = survey(exact, Fills(shape_.components));
    return std::any_of(integerRanges_.begin(), integerRanges_.end(),
      [](const Survey& found) { return found.largestMagnitude() >= kLargestExactInteger; });
  }

  static bool mayHoldSentinel(const std::vector<CompressedPiece>& results)
  {
    Comparison whole;
    for (const CompressedPiece& result : results)
    {
      whole.include(result.comparison);
    }
    return std::any_of(whole.components.begin(), whole.components.end(),
      [](const ComponentComparison& component)
      {
        return isSentinelSized(component.original.lowest) ||
          isSentinelSized(component.original.highest);
      });
  }

  /// Tells whether it found sentinels.
  bool surveyAll()
  {
    surveys_ = survey(masked_, fills_);
    return request_.findsSentinels && addSentinels(masked_, fills_, surveys_);
  }

  Guard guardOf(int component) const
  {
    Guard guard;
    guard.fills = fills_[component];
    guard.isWhole = !isFloating(shape_.type);
    if (guard.isWhole)
    {
      visit(shape_.type,
        [&](auto zero)
        {
          guard.floor = std::max(static_cast<double>(std::numeric_limits<decltype(zero)>::lowest()),
            -kLargestExactInteger);
          guard.ceiling = std::min(
            static_cast<double>(std::numeric_limits<decltype(zero)>::max()), kLargestExactInteger);
        });
    }
    if (guard.isWhole && integerRanges_[component].lowest >= 0)
    {
      guard.floor = 0;
    }
    if (request_.mode == Mode::FixedAccuracy)
    {
      guard.bound = request_.parameter;
    }
    if (request_.mode == Mode::ErrorBound)
    {
      const Survey& found = surveys_[component];
      guard.masksZero = true;
      guard.bound =
        request_.isRelative ? found.shareOfInnerRange(request_.parameter) : request_.parameter;
      if (found.lowest <= found.highest)
      {
        guard.floor = guard.lowest = found.lowest;
        guard.ceiling = guard.highest = found.highest;
      }
    }
    return guard;
  }

  std::vector<Coding> codingsOf(const Source& masked) const
  {
    const int dims = dimsOf(masked.shape().size);
    std::vector<Coding> codings;
    codings.reserve(shape_.components);
    for (int component = 0; component < shape_.components; ++component)
    {
      codings.push_back(isLossless_
          ? Coding{ Parameters::lossless(dims) }
          : Coding{ parametersOf(request_.mode, request_.parameter, codedType_, dims),
              guardOf(component) });
    }
    if (request_.mode == Mode::ErrorBound && !isLossless_)
    {
      chooseTolerances(masked, codings);
    }
    return codings;
  }

  std::vector<CompressedPiece> compressAll() const
  {
    Index all = 0;
    for (const Piece& piece : pieces_)
    {
      all += product(piece.source->shape().size);
    }
    std::vector<CompressedPiece> results(pieces_.size());
    Index done = 0;
    for (std::size_t index = 0; index < pieces_.size(); ++index)
    {
      const Shape& shape = masked_[index]->shape();
      const Progress progress = partOf(progress_, done, product(shape.size), all);
      const std::vector<Coding> codings = codingsOf(*masked_[index]);
      runOn(backend_, { shape.bytes(), kCompressedBytesPerCoreSecond[dimsOf(shape.size) - 1] },
        [&](Backend chosen) { results[index] = compressPiece(index, codings, chosen, progress); });
      done += product(shape.size);
    }
    return results;
  }

  CompressedPiece compressPiece(std::size_t index, const std::vector<Coding>& codings,
    Backend backend, const Progress& progress) const
  {
    const Piece& piece = pieces_[index];
    const auto array =
      std::make_shared<CompressedArray>(piece.source->shape(), codedType_, codings);
    const auto exact =
      piece.blanks.flags && !isLossless_ ? converted(piece.source, codedType_) : nullptr;
    const std::vector<CompressedArray::Tile> tiles = array->tilesFor(backend);
    std::vector<Comparison> comparisons(tiles.size());
    forEachTile(backend, static_cast<Index>(tiles.size()), progress,
      [&](Index tile, Stage& stage)
      {
        const Components values = masked_[index]->read(tiles[tile].box, stage);
        const Components decoded = array->write(
          tiles[tile], values, exact ? exact->read(tiles[tile].box, stage) : Components{}, stage);
        if (!decoded.empty())
        {
          compare(values, decoded, fills_, stage, comparisons[tile]);
        }
      });
    array->finish();
    return { array, isFloating(codedType_) ? combined(comparisons) : compare(*piece.source, *array),
      backend };
  }

  const std::vector<Piece>& pieces_;
  const Request& request_;
  Backend backend_;
  const Progress& progress_;
  Shape shape_; // of the first piece

  bool isLossless_ = false;
  ScalarType codedType_{};
  Sources masked_; // the pieces in the coded type, with NaN for blanks
  Fills fills_;
  std::vector<Survey> surveys_;
  std::vector<Survey> integerRanges_; // of lossy integers, with the missing ones
};

} // namespace

Parameters parametersOf(Mode mode, double parameter, ScalarType type, int dims)
{
  switch (mode)
  {
    case Mode::FixedRate:
      return Parameters::fixedRate(parameter, type, dims);
    case Mode::FixedPrecision:
      return Parameters::fixedPrecision(static_cast<int>(parameter), dims);
    case Mode::Lossless:
      return Parameters::lossless(dims);
    default:
      return Parameters::fixedAccuracy(parameter, dims);
  }
}

std::vector<CompressedPiece> compress(const std::vector<Piece>& pieces, const Request& request,
  Backend backend, const Progress& progress)
{
  return pieces.empty() ? std::vector<CompressedPiece>{}
                        : Compressor(pieces, request, backend, progress).run();
}

} // namespace vkern::zfp
