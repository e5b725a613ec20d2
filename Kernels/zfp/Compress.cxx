#include "zfp/Compress.h"

#include "measure/FillFinder.h"
#include "runtime/Conversion.h"
#include "runtime/Error.h"
#include "runtime/Overlaps.h"
#include "runtime/Pieces.h"
#include "zfp/Tolerance.h"

namespace vkern::zfp
{
namespace
{

// For Auto, by the number of dimensions. Measured on a Xeon core with AVX-512, float32 at rate 8.
constexpr double kCompressedBytesPerCoreSecond[] = { 0.2e9, 0.35e9, 0.6e9 };

constexpr double kLargestExactInteger = 0x1p53;

// A tile takes this many times the size of its values on the GPU.
constexpr Index kWorkspacePerTileByte = 5;
constexpr Index kLargestDeviceTileBytes = 32 << 20;

std::vector<vkern::Piece> wholePieces(const std::vector<Piece>& pieces)
{
  std::vector<vkern::Piece> whole;
  whole.reserve(pieces.size());
  for (const Piece& piece : pieces)
  {
    whole.push_back({ piece.source, { {}, piece.source->shape().size }, {}, piece.blanks });
  }
  return whole;
}

/// The parts as one array of `shape`, with NaN for their blanks if it `masks` them.
std::shared_ptr<const Source> joinedAs(
  const Shape& shape, std::vector<vkern::Piece> parts, bool masks)
{
  for (vkern::Piece& part : parts)
  {
    part.values = converted(part.values, shape.type, masks ? part.blanks : Blanks{});
  }
  return JoinedSource::of(shape, std::move(parts));
}

Sampler samplerOf(const std::shared_ptr<const Source>& source)
{
  return [source](const std::vector<Box>& boxes)
  {
    Sources parts(boxes.size());
    std::transform(boxes.begin(), boxes.end(), parts.begin(),
      [&](const Box& box) { return partOf(source, {}, box); });
    return parts;
  };
}

/// The boxes that make up a hull's piece. The counted ones come first.
std::vector<Box> regionsOf(const Hull& hull)
{
  std::vector<Box> regions{ hull.shown };
  for (const Box& box : hull.counted)
  {
    regions = without(regions, box);
  }
  regions.insert(regions.begin(), hull.counted.begin(), hull.counted.end());
  return regions;
}

Index countedBytesOf(const CompressedArray& array, const Hull& hull)
{
  std::vector<Box> others{ { {}, hull.shape.size } };
  for (const Box& box : hull.counted)
  {
    others = without(others, blocksStartingIn(box, hull.shape.size));
  }
  Index bits = 0;
  for (const Box& box : others)
  {
    for (int component = 0; component < hull.shape.components; ++component)
    {
      const CodedBlocks blocks = array.blocksIn(box, component);
      bits += blocks.stream.bits() + blocks.patches.bits();
    }
  }
  return array.storedBytes() - bits / 8;
}

/// The work on all pieces of one array.
class Compressor
{
public:
  Compressor(const std::vector<Piece>& pieces, const Request& request, Backend backend,
    const Progress& progress, const Arrangement& arrangement)
    : pieces_(pieces)
    , hulls_(wholePieces(pieces), arrangement.footprints, arrangement.ranks)
    , ranks_(arrangement.ranks)
    , request_(request)
    , backend_(backend)
    , progress_(progress)
    , shape_(pieces.front().source->shape())
    , finder_(
        { request.fills, request.findsSentinels }, request.carriedFills, shape_,
        [this] { return partsHere(true); }, ranks_)
  {
    const bool isFloat = isFloating(shape_.type);
    chooseType(request.mode == Mode::Lossless || !(isFloat || request.lossyIntegers));
    if (!isLossless_ && !isFloat && surveyExceedsDouble())
    {
      chooseType(true);
    }
  }

  std::vector<CompressedPiece> run()
  {
    std::vector<CompressedPiece> results;
    if (request_.mode == Mode::ErrorBound && !isLossless_)
    {
      finder_.search(); // this mode needs the survey that the search starts with
      surveys_ = finder_.surveys();
      results = compressAll();
    }
    else
    {
      runSkippingSentinels({ &finder_ },
        [&]
        {
          // Lossless coding does not depend on the fill values.
          if (results.empty() || !isLossless_)
          {
            results.clear();
            results = compressAll();
          }
          return ranks_.any(mayHoldSentinel(rangeOf(results), shape_.type));
        });
    }
    for (CompressedPiece& result : results)
    {
      result.fills = finder_.fills();
    }
    return results;
  }

  std::vector<Guard> guards()
  {
    std::vector<Guard> all;
    if (!isLossless_)
    {
      finder_.search();
      surveys_ = finder_.surveys();
      for (int component = 0; component < shape_.components; ++component)
      {
        all.push_back(guardOf(component));
      }
    }
    return all;
  }

private:
  void chooseType(bool isLossless)
  {
    isLossless_ = isLossless;
    codedType_ = codedTypeOf(shape_.type, isLossless);
  }

  std::shared_ptr<const Source> coded(const Hull& hull, bool masks) const
  {
    return joinedAs({ codedType_, hull.shape.size, shape_.components }, hull.parts, masks);
  }

  /// Of the pieces that are here: what they count, with NaN for blanks, or else all that they have.
  /// Integers come as floating values.
  Sources partsHere(bool areCounted) const
  {
    Sources parts;
    for (const Hull& hull : hulls_.each())
    {
      for (const Box& box : areCounted ? hull.counted : std::vector{ hull.shown })
      {
        if (!hull.parts.empty())
        {
          parts.push_back(
            partOf(joinedAs({ codedTypeOf(shape_.type, false), hull.shape.size, shape_.components },
                     hull.parts, areCounted),
              {}, box));
        }
      }
    }
    return parts;
  }

  bool surveyExceedsDouble()
  {
    integerRanges_ = survey(partsHere(false), shape_.components, {}, ranks_);
    return std::any_of(integerRanges_.begin(), integerRanges_.end(),
      [](const Survey& found) { return found.largestMagnitude() >= kLargestExactInteger; });
  }

  static Interval rangeOf(const std::vector<CompressedPiece>& results)
  {
    Interval range;
    for (const CompressedPiece& result : results)
    {
      for (const ComponentComparison& component : result.comparison.components)
      {
        range.include(component.original);
      }
    }
    return range;
  }

  Guard guardOf(int component) const
  {
    Guard guard;
    guard.fills = finder_.fills();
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

  std::vector<Coding> codingsOf(const Index3& size, const Sampler& sample) const
  {
    const int dims = dimsOf(size);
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
      chooseTolerances(size, sample, codings);
    }
    return codings;
  }

  Sources sampleOfWhole(const std::vector<Box>& boxes) const
  {
    Sources samples;
    for (const std::vector<vkern::Piece>& parts : hulls_.fetchForAll(boxes))
    {
      const Shape whole{ codedType_, hulls_.wholeSize().value_or(Index3{}), shape_.components };
      samples.push_back(partOf(joinedAs(whole, parts, true), {}, boxes[samples.size()]));
    }
    return samples;
  }

  std::vector<CompressedPiece> compressAll() const
  {
    const std::optional<Index3>& whole = hulls_.wholeSize();
    const std::vector<Coding> shared = whole
      ? codingsOf(*whole, [&](const std::vector<Box>& boxes) { return sampleOfWhole(boxes); })
      : std::vector<Coding>();
    std::vector<std::size_t> here;
    Sources masked;
    std::vector<Workload> workloads;
    for (std::size_t index = 0; index < pieces_.size(); ++index)
    {
      if (const Hull& hull = hulls_.each()[index]; !hull.parts.empty())
      {
        here.push_back(index);
        masked.push_back(coded(hull, !isLossless_));
        workloads.push_back({ masked.back()->shape().bytes(),
          kCompressedBytesPerCoreSecond[dimsOf(hull.shape.size) - 1], masked.back()->space() });
      }
    }
    std::vector<CompressedPiece> results(pieces_.size());
    runOnPieces(backend_, workloads, progress_,
      [&](std::size_t place, Backend chosen, const Progress& progress)
      {
        const std::size_t index = here[place];
        const std::shared_ptr<const Piece>& sampled = pieces_[index].whole;
        const auto tried =
          sampled ? converted(sampled->source, codedType_, sampled->blanks) : masked[place];
        results[index] = compressHull(hulls_.each()[index], *masked[place],
          whole ? shared : codingsOf(tried->shape().size, samplerOf(tried)), chosen, progress);
      });
    return results;
  }

  CompressedPiece compressHull(const Hull& hull, const Source& masked,
    const std::vector<Coding>& codings, Backend backend, const Progress& progress) const
  {
    const auto array = std::make_shared<CompressedArray>(hull.shape, codedType_, codings);
    const bool hasBlanks = std::any_of(hull.parts.begin(), hull.parts.end(),
      [](const vkern::Piece& part) { return part.blanks.flags; });
    const auto exact = hasBlanks && !isLossless_ ? coded(hull, false) : nullptr;
    const bool isOnDevice = backend == Backend::Gpu && masked.space() == Space::Device;
    const std::vector<CompressedArray::Tile> tiles = isOnDevice
      ? array->tilesOnDevice(std::min(deviceWorkspace() / 32, kLargestDeviceTileBytes))
      : array->tilesFor(backend);
    const Index tileBytes =
      tiles.empty() ? 1 : masked.shape().withSize(tiles.front().box.size).bytes();
    const std::vector<Box> regions = regionsOf(hull);
    std::vector<std::vector<Comparison>> comparisons(
      regions.size(), std::vector<Comparison>(tiles.size()));
    const auto compressTile = [&](Index tile, Stage& stage)
    {
      const Box& box = tiles[tile].box;
      const Components values = masked.read(box, stage);
      const Components decoded =
        array->write(tiles[tile], values, exact ? exact->read(box, stage) : Components{}, stage);
      for (std::size_t region = 0; region < regions.size() && !decoded.empty(); ++region)
      {
        if (const Box part = regions[region].within(box).seenFrom(box.origin); !part.isEmpty())
        {
          compare(crop(values, part), crop(decoded, part), finder_.fills(), stage,
            comparisons[region][tile]);
        }
      }
    };
    forEachTile(backend, static_cast<Index>(tiles.size()), progress, compressTile,
      kWorkspacePerTileByte * tileBytes);
    array->finish();

    Comparison all;
    for (std::size_t region = 0; region < regions.size(); ++region)
    {
      Comparison own = isFloating(codedType_)
        ? combined(comparisons[region])
        : compare(*partOf(JoinedSource::of(hull.shape, hull.parts), {}, regions[region]),
            *partOf(array, {}, regions[region]));
      for (ComponentComparison& component : own.components)
      {
        component.squaredError = region < hull.counted.size() ? component.squaredError : 0;
      }
      all.include(own);
    }
    return { array, all, backend, partOf(array, {}, hull.shown), countedBytesOf(*array, hull) };
  }

  const std::vector<Piece>& pieces_;
  Hulls hulls_;
  const Ranks& ranks_;
  const Request& request_;
  Backend backend_;
  const Progress& progress_;
  Shape shape_; // of the first piece
  FillFinder finder_;

  bool isLossless_ = false;
  ScalarType codedType_{};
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
  Backend backend, const Progress& progress, const Arrangement& arrangement)
{
  return pieces.empty() ? std::vector<CompressedPiece>{}
                        : Compressor(pieces, request, backend, progress, arrangement).run();
}

std::vector<Guard> guardsOf(
  const std::vector<Piece>& pieces, const Request& request, const Ranks& ranks)
{
  return Compressor(pieces, request, Backend::Cpu, {}, { ranks }).guards();
}

} // namespace vkern::zfp
