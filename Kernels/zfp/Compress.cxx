#include "zfp/Compress.h"

#include "pyramid/Compress.h"
#include "sparse/compress/SparseZfp.h"

namespace vkern::zfp
{

std::vector<CompressedPiece> compress(const std::vector<Piece>& pieces, const Request& request,
  Backend backend, const Progress& progress, const PieceLayout& layout)
{
  if (pieces.empty())
  {
    return {};
  }
  const sparse::ActiveValues active(pieces, request, layout);
  if (!active.usesPyramid)
  {
    return active.isSparse ? sparse::compressWithZfp(active, backend, progress)
                           : compressBlocks(pieces, request, backend, progress, layout);
  }
  const pyramid::Statistics statistics = active.statistics();
  const ArrayLayout ofRows = active.layoutOfRows();
  if (const std::optional<pyramid::Plan> plan = pyramid::Plan::of(statistics, request))
  {
    return active.resultsOf(pyramid::compress(active.rows, *plan, backend, progress, ofRows));
  }
  std::vector<CompressedPiece> results =
    compressBlocks(active.rows, losslessWith(statistics.fills), backend, progress, ofRows);
  for (CompressedPiece& result : results)
  {
    result.exactness = Exactness::BoundTooFine;
  }
  return active.resultsOf(std::move(results));
}

} // namespace vkern::zfp
