#include "zfp/modes/Compressor.h"

#include "encoding/ArrayLayout.h"
#include "measure/FillFinder.h"
#include "source/PieceLoop.h"
#include "zfp/modes/BlockEncoder.h"

namespace vkern::zfp
{
namespace
{

/// The work on all pieces of one array.
class Compressor
{
public:
  Compressor(const std::vector<Piece>& pieces, const Request& request, Backend backend,
    const Progress& progress, const PieceLayout& layout)
    : aligned_(pieces, layout)
    , ranks_(layout.ranks)
    , backend_(backend)
    , progress_(progress)
    , shape_(pieces.front().values->shape())
    , finder_(
        { request.fills, request.findsSentinels }, request.carriedFills, shape_,
        [this] { return partsHere(true); }, ranks_)
    , plan_(planOf(request))
  {
  }

  std::vector<CompressedPiece> run()
  {
    std::vector<CompressedPiece> results;
    runSkippingSentinels({ &finder_ },
      [&]
      {
        // Lossless coding does not depend on the fill values.
        if (results.empty() || !plan_.isLossless)
        {
          results.clear();
          plan_.fills = finder_.fills();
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
    if (plan_.isLossless)
    {
      return {};
    }
    finder_.search();
    plan_.fills = finder_.fills();
    return generated(
      shape_.components, [&](int component) { return plan_.guaranteeOf(component); });
  }

private:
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

  BlockPlan planOf(const Request& request) const
  {
    return { request, shape_.type,
      BlockPlan::needsRanges(request, shape_.type)
        ? findExtrema(partsHere(false), shape_.components, {}, ranks_)
        : std::vector<Extrema>() };
  }

  std::vector<CompressedPiece> compressAll() const
  {
    const std::vector<BlockAlignedPiece>& all = aligned_.each();
    const std::vector<std::size_t> here =
      indicesWhere(all.size(), [&](std::size_t index) { return !all[index].parts.empty(); });
    const auto workloadOf = [&](std::size_t index)
    { return BlockEncoder::workloadOf(all[index], plan_, all[index].shape.size); };
    std::vector<CompressedPiece> results(all.size());
    runOnPieces(backend_, mapped(here, workloadOf), progress_,
      [&](std::size_t place, Backend chosen, const Progress& progress)
      {
        BlockEncoder encoder(all[here[place]], plan_);
        encoder.encodeAll(chosen, progress);
        results[here[place]] = encoder.finish();
        results[here[place]].backend = chosen;
      });
    return results;
  }

  BlockAlignedPieces aligned_;
  const Ranks& ranks_;
  Backend backend_;
  const Progress& progress_;
  Shape shape_; // of the first piece
  FillFinder finder_;
  BlockPlan plan_;
};

} // namespace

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
