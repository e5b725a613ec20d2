#include "zfp/modes/Compressor.h"

#include "core/Overlaps.h"
#include "encoding/ArrayLayout.h"
#include "encoding/BlockAlignedPiece.h"
#include "measure/FillFinder.h"
#include "source/Conversion.h"
#include "source/PieceLoop.h"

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

/// The boxes that make up a piece. The counted ones come first.
std::vector<Box> regionsOf(const BlockAlignedPiece& aligned)
{
  std::vector<Box> regions = aligned.counted;
  append(regions, withoutAll({ aligned.shown }, aligned.counted));
  return regions;
}

Index countedBytesOf(const CompressedArray& array, const BlockAlignedPiece& aligned)
{
  const std::vector<Box> others = withoutAll({ { {}, aligned.shape.size } },
    mapped(
      aligned.counted, [&](const Box& box) { return blocksStartingIn(box, aligned.shape.size); }));
  Index bits = 0;
  for (const Box& box : others)
  {
    for (int component = 0; component < aligned.shape.components; ++component)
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
    const Progress& progress, const PieceLayout& layout)
    : aligned_(pieces, layout)
    , ranks_(layout.ranks)
    , request_(request)
    , backend_(backend)
    , progress_(progress)
    , shape_(pieces.front().values->shape())
    , finder_(
        { request.fills, request.findsSentinels }, request.carriedFills, shape_,
        [this] { return partsHere(true); }, ranks_)
  {
    const bool isFloat = isFloating(shape_.type);
    chooseType(request.mode == Mode::Lossless || !(isFloat || request.lossyIntegers));
    if (!isLossless_ && !isFloat && exceedsDouble())
    {
      chooseType(true);
    }
  }

  std::vector<CompressedPiece> run()
  {
    std::vector<CompressedPiece> results;
    runSkippingSentinels({ &finder_ },
      [&]
      {
        // Lossless coding does not depend on the fill values.
        if (results.empty() || !isLossless_)
        {
          results.clear();
          results = compressAll();
        }
        const Comparison all = combined(mapped(results, &CompressedPiece::comparison));
        return ranks_.any(mayHoldSentinel(combined(all.components).original, shape_.type));
      });
    for (CompressedPiece& result : results)
    {
      result.fills = finder_.fills();
    }
    return results;
  }

  std::vector<ErrorGuarantee> guarantees()
  {
    if (isLossless_)
    {
      return {};
    }
    finder_.search();
    return generated(shape_.components, [&](int component) { return guaranteeOf(component); });
  }

private:
  void chooseType(bool isLossless)
  {
    isLossless_ = isLossless;
    codedType_ = codedTypeOf(shape_.type, isLossless);
  }

  std::shared_ptr<const Source> coded(const BlockAlignedPiece& aligned, bool masks) const
  {
    return joinedAs({ codedType_, aligned.shape.size, shape_.components }, aligned.parts, masks);
  }

  /// Of the pieces that are here: what they count, with NaN for blanks, or else all that they have.
  /// Integers come as floating values.
  Sources partsHere(bool areCounted) const
  {
    Sources parts;
    for (const BlockAlignedPiece& aligned : aligned_.each())
    {
      for (const Box& box : areCounted ? aligned.counted : std::vector{ aligned.shown })
      {
        if (!aligned.parts.empty())
        {
          parts.push_back(partOf(
            joinedAs({ codedTypeOf(shape_.type, false), aligned.shape.size, shape_.components },
              aligned.parts, areCounted),
            {}, box));
        }
      }
    }
    return parts;
  }

  bool exceedsDouble()
  {
    integerRanges_ = findExtrema(partsHere(false), shape_.components, {}, ranks_);
    return anyOf(integerRanges_,
      [](const Extrema& found) { return found.largestMagnitude() >= kLargestExactInteger; });
  }

  ErrorGuarantee guaranteeOf(int component) const
  {
    ErrorGuarantee guarantee;
    guarantee.fills = finder_.fills();
    guarantee.isWhole = !isFloating(shape_.type);
    if (guarantee.isWhole)
    {
      visit(shape_.type,
        [&](auto zero)
        {
          guarantee.floor =
            std::max(static_cast<double>(std::numeric_limits<decltype(zero)>::lowest()),
              -kLargestExactInteger);
          guarantee.ceiling = std::min(
            static_cast<double>(std::numeric_limits<decltype(zero)>::max()), kLargestExactInteger);
        });
    }
    if (guarantee.isWhole && integerRanges_[component].lowest >= 0)
    {
      guarantee.floor = 0;
    }
    if (request_.mode == Mode::FixedAccuracy)
    {
      guarantee.bound = request_.parameter;
    }
    return guarantee;
  }

  std::vector<Coding> codingsOf(const Index3& size) const
  {
    const int dims = dimsOf(size);
    const auto codingOf = [&](int component)
    {
      return isLossless_
        ? Coding{ Parameters::lossless(dims) }
        : Coding{ parametersOf(request_.mode, request_.parameter, codedType_, dims),
            guaranteeOf(component) };
    };
    return generated(shape_.components, codingOf);
  }

  std::vector<CompressedPiece> compressAll() const
  {
    std::vector<std::size_t> here;
    Sources masked;
    std::vector<Workload> workloads;
    for (std::size_t index = 0; index < aligned_.each().size(); ++index)
    {
      if (const BlockAlignedPiece& aligned = aligned_.each()[index]; !aligned.parts.empty())
      {
        here.push_back(index);
        masked.push_back(coded(aligned, !isLossless_));
        workloads.push_back({ masked.back()->shape().bytes(),
          kCompressedBytesPerCoreSecond[dimsOf(aligned.shape.size) - 1], masked.back()->space() });
      }
    }
    std::vector<CompressedPiece> results(aligned_.each().size());
    runOnPieces(backend_, workloads, progress_,
      [&](std::size_t place, Backend chosen, const Progress& progress)
      {
        results[here[place]] =
          compressAligned(aligned_.each()[here[place]], *masked[place], chosen, progress);
      });
    return results;
  }

  CompressedPiece compressAligned(const BlockAlignedPiece& aligned, const Source& masked,
    Backend backend, const Progress& progress) const
  {
    const std::vector<Coding> codings = codingsOf(aligned.shape.size);
    const auto array = std::make_shared<CompressedArray>(aligned.shape, codedType_, codings);
    const bool hasBlanks =
      anyOf(aligned.parts, [](const Piece& part) { return part.blanks.flags; });
    const auto exact = hasBlanks && !isLossless_ ? coded(aligned, false) : nullptr;
    const bool isOnDevice = backend == Backend::Gpu && masked.space() == Space::Device;
    const std::vector<CompressedArray::Tile> tiles = isOnDevice
      ? array->tilesOnDevice(std::min(deviceWorkspace() / 32, kLargestDeviceTileBytes))
      : array->tilesFor(backend);
    const Index tileBytes =
      tiles.empty() ? 1 : masked.shape().withSize(tiles.front().box.size).bytes();
    const std::vector<Box> regions = regionsOf(aligned);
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
        if (const Box part = regions[region].intersection(box).relativeTo(box.origin);
          !part.isEmpty())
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
      const Comparison own = isFloating(codedType_)
        ? combined(comparisons[region])
        : compare(*partOf(JoinedSource::of(aligned.shape, aligned.parts), {}, regions[region]),
            *partOf(array, {}, regions[region]));
      all.include(region < aligned.counted.size() ? own : own.withoutSums());
    }
    CompressedPiece result{ array, partOf(array, {}, aligned.shown), all, backend,
      countedBytesOf(*array, aligned) };
    const Parameters& parameters = codings.front().parameters;
    result.rate = parameters.blockBits > 0 ? parameters.rate() : result.rate;
    result.bound = isLossless_               ? 0
      : request_.mode == Mode::FixedAccuracy ? request_.parameter
                                             : result.bound;
    return result;
  }

  BlockAlignedPieces aligned_;
  const Ranks& ranks_;
  const Request& request_;
  Backend backend_;
  const Progress& progress_;
  Shape shape_; // of the first piece
  FillFinder finder_;

  bool isLossless_ = false;
  ScalarType codedType_{};
  std::vector<Extrema> integerRanges_; // of lossy integers, with the missing ones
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

Request losslessWith(const Fills& fills)
{
  return { Mode::Lossless, 0, false, false, {}, false, fills };
}

std::vector<CompressedPiece> compressBlocks(const std::vector<Piece>& pieces,
  const Request& request, Backend backend, const Progress& progress, const PieceLayout& layout)
{
  return Compressor(pieces, request, backend, progress, layout).run();
}

std::vector<ErrorGuarantee> guaranteesOf(
  const std::vector<Piece>& pieces, const Request& request, const Ranks& ranks)
{
  return Compressor(pieces, request, Backend::Cpu, {}, { ranks }).guarantees();
}

} // namespace vkern::zfp
