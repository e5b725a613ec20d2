#include "source/PieceLoop.h"

#include "exec/TileReduction.h"

namespace vkern
{
namespace
{

constexpr Index kFewestTilesPerThread = 2;

struct Schedule
{
  std::vector<std::size_t> sideBySide;
  std::vector<std::size_t> inTurn;
};

Schedule scheduleOf(const std::vector<Workload>& pieces)
{
  const int threads = threadCount();
  const auto isSmall = [&](const Workload& piece)
  {
    return piece.space == Space::Host &&
      piece.bytes < threads * kFewestTilesPerThread * tileBytesFor(Backend::Cpu);
  };
  const bool areMany = std::count_if(pieces.begin(), pieces.end(), [&](const Workload& piece)
                         { return piece.bytes > 0 && isSmall(piece); }) >= std::max(threads, 2);
  Schedule schedule;
  for (std::size_t piece = 0; piece < pieces.size(); ++piece)
  {
    (areMany && isSmall(pieces[piece]) ? schedule.sideBySide : schedule.inTurn).push_back(piece);
  }
  return schedule;
}

void runSideBySide(Backend backend, const std::vector<std::size_t>& pieces,
  const Progress& progress, const std::function<void(std::size_t)>& work)
{
  forEachTile(backend, static_cast<Index>(pieces.size()), progress,
    [&](Index place, Stage& /*stage*/)
    {
      const OneThread alone;
      work(pieces[place]);
    });
}

} // namespace

std::vector<Workload> workloadsOf(const Sources& pieces)
{
  return mapped(pieces, [](const auto& piece) { return piece->workload(piece->shape().bytes()); });
}

void runOnPieces(Backend requested, const std::vector<Workload>& pieces, const Progress& progress,
  const std::function<void(std::size_t, Backend, const Progress&)>& work)
{
  const Schedule schedule = scheduleOf(pieces);
  const Workload small =
    combined(mapped(schedule.sideBySide, [&](std::size_t piece) { return pieces[piece]; }));
  const Index all = sumOf(pieces, &Workload::bytes);
  if (!schedule.sideBySide.empty())
  {
    runOn(requested, small,
      [&](Backend chosen)
      {
        runSideBySide(chosen, schedule.sideBySide, partOf(progress, 0, small.bytes, all),
          [&](std::size_t piece) { work(piece, chosen, {}); });
      });
  }
  Index done = small.bytes;
  for (const std::size_t piece : schedule.inTurn)
  {
    const Progress own = partOf(progress, done, pieces[piece].bytes, all);
    runOn(requested, pieces[piece], [&](Backend chosen) { work(piece, chosen, own); });
    done += pieces[piece].bytes;
  }
}

void forEachPiece(const std::vector<Workload>& pieces, const std::function<void(std::size_t)>& work)
{
  const Schedule schedule = scheduleOf(pieces);
  runSideBySide(Backend::Cpu, schedule.sideBySide, {}, work);
  std::for_each(schedule.inTurn.begin(), schedule.inTurn.end(), work);
}

} // namespace vkern
