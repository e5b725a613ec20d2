#include "IO/Vkh5/Vkh5ChunkWriting.h"

#include "IO/OutputFile.h"
#include "core/Crc32.h"

#include <future>
#include <set>

namespace vkern::vkh5
{
namespace
{

/// Machines that write into one page of a network file system may undo each other's bytes.
constexpr Index kPageBytes = 4096;

struct Task
{
  Index maker;
  Index number;
};

struct Batch
{
  std::vector<std::shared_ptr<const std::uint8_t>> bytes;
  std::vector<WrittenChunk> chunks;
};

/// One thread writes. The others work on a few chunks each in the meantime.
Batch batchFrom(std::size_t first, const std::vector<Task>& tasks, const Plan& plan)
{
  const std::size_t count = std::min<std::size_t>(
    { tasks.size() - first, 4 * static_cast<std::size_t>(threadCount()), 64 });
  Batch batch{ decltype(Batch::bytes)(count), std::vector<WrittenChunk>(count) };
  forEachTile(Backend::Cpu, static_cast<Index>(count), {},
    [&](Index item, Stage& stage)
    {
      const auto [maker, number] = tasks[first + item];
      MadeChunk made = plan.makers[maker].make(number, stage);
      batch.chunks[item] = { number, { 0, made.count },
        plan.makers[maker].needsChecksums ? crc32Of(made.data.get(), made.count) : 0,
        std::move(made.ranges) };
      batch.bytes[item] = made.data;
    });
  return batch;
}

/// The ranks tell each other the sizes of their next batches, and so each finds its place. `end`
/// moves along.
std::vector<WrittenChunk> writeOwn(const OutputFile& file, Index& end,
  const std::vector<Task>& tasks, const Plan& plan, const Progress& progress, const Ranks& ranks)
{
  std::vector<WrittenChunk> written;
  for (Batch batch = batchFrom(0, tasks, plan);;)
  {
    const Index own =
      sumOf(batch.chunks, [](const WrittenChunk& chunk) { return chunk.place.count; });
    const std::vector<Index> ofRanks = ranks.allGather(own);
    if (allOf(ofRanks, [](Index bytes) { return bytes == 0; }))
    {
      return written;
    }
    Index place = 0;
    for (int rank = 0; rank < ranks.count(); ++rank)
    {
      end = ranks.areSeveral() ? roundUp(end, kPageBytes) : end;
      place = rank == ranks.rank() ? end : place;
      end += ofRanks[rank];
    }

    // This reports, and may abort.
    partOf(progress, static_cast<Index>(written.size()), 0, static_cast<Index>(tasks.size()) + 1);
    const std::size_t done = written.size() + batch.chunks.size();
    std::future<Batch> next =
      std::async(done < tasks.size() ? std::launch::async : std::launch::deferred,
        [&] { return batchFrom(done, tasks, plan); });
    auto bytes = batch.bytes.begin();
    for (WrittenChunk& chunk : batch.chunks)
    {
      chunk.place.first = std::exchange(place, place + chunk.place.count);
      file.write(chunk.place.first, bytes++->get(), chunk.place.count);
      written.push_back(std::move(chunk));
    }
    batch = next.get();
  }
}

OutputFile opened(const std::string& path, const Ranks& ranks)
{
  try
  {
    return OutputFile(path);
  }
  catch (const InputError& error)
  {
    throw InputError("rank " + std::to_string(ranks.rank()) +
      ", which must see the same folder as all others, cannot open it (" + error.what() + ")");
  }
}

} // namespace

Index writeChunks(const std::string& path, Index first, const std::vector<Object*>& datasets,
  const Plan& plan, bool isDurable, const Progress& progress, const Ranks& ranks)
{
  // The first share that has a chunk writes it.
  std::vector<std::vector<Task>> tasks(ranks.count());
  std::vector<std::vector<Object*>> targets(ranks.count());
  for (Object* dataset : datasets)
  {
    std::set<Index> taken;
    for (const auto& [rank, maker, numbers, checksums] : dataset->shares)
    {
      for (const Index number : numbers)
      {
        if (taken.insert(number).second)
        {
          tasks[rank].push_back({ maker, number });
          targets[rank].push_back(dataset);
        }
      }
    }
  }
  std::vector<Message> toEach(ranks.count());
  for (int rank = 0; rank < ranks.count() && ranks.rank() == 0; ++rank)
  {
    toEach[rank].put(first, tasks[rank]);
  }
  Message fromFirst = std::move(ranks.exchange(std::move(toEach)).front());
  auto end = fromFirst.take<Index>();

  OutputFile file = opened(path, ranks);
  toEach = std::vector<Message>(ranks.count());
  toEach.front().put(
    writeOwn(file, end, fromFirst.take<std::vector<Task>>(), plan, progress, ranks));
  if (isDurable)
  {
    file.sync();
  }
  file.close();

  std::vector<Message> fromEach = ranks.exchange(std::move(toEach));
  for (int rank = 0; rank < ranks.count() && ranks.rank() == 0; ++rank)
  {
    auto target = targets[rank].begin();
    for (WrittenChunk& chunk : fromEach[rank].take<std::vector<WrittenChunk>>())
    {
      (*target++)->chunks.push_back(std::move(chunk));
    }
  }
  return end;
}

} // namespace vkern::vkh5
