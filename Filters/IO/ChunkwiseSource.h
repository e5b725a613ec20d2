#pragma once

#include "core/ChunkGrid.h"
#include "exec/HostCache.h"
#include "source/Piece.h"

namespace vkern
{

/// Reads the box `shown` of an array in a file, and loads each chunk when it is first needed. A
/// chunk that is read only in part stays in the host's cache for the rest. `Base` is a kind of
/// Source.
template <class Base>
class ChunkwiseSource : public Base
{
public:
  /// Returns a source that holds a box within one chunk, and its origin in the array.
  using Load = std::function<Piece(const Box&)>;

  ChunkwiseSource(
    const Shape& shape, const ChunkGrid& chunks, const Box& shown, Index storedBytes, Load load)
    : Base(shape.withSize(shown.size))
    , chunks_(chunks)
    , shown_(shown)
    , storedBytes_(storedBytes)
    , load_(std::move(load))
  {
  }

  /// Tiles that are cubes touch fewer chunks than flat ones, and so need less of the cache.
  Index grain() const override { return 64; }
  Index storedBytes() const override { return storedBytes_; }

  Components read(const Box& box, Stage& stage) const override
  {
    const Box wanted = box.movedBy(shown_.origin);
    const std::vector<Index> touched = chunks_.touching(wanted);
    Components values =
      touched.size() == 1 ? Components() : stage.scratch(this->shape().withSize(box.size));
    for (const Index chunk : touched)
    {
      const Piece part = partIn(chunk, wanted, stage);
      Components own = part.values->read(part.box, stage);
      if (values.empty())
      {
        return own;
      }
      stage.copy(own, crop(values, part.placed()));
    }
    return values;
  }

  void readInto(const Box& box, Stage& stage, const Components& destination) const override
  {
    const Box wanted = box.movedBy(shown_.origin);
    for (const Index chunk : chunks_.touching(wanted))
    {
      readChunk(chunk, wanted, stage, destination);
    }
  }

  Backend expand(const Box& part, const Components& destination, Backend backend,
    const Progress& progress) const override
  {
    const Box wanted = part.movedBy(shown_.origin);
    const std::vector<Index> touched = chunks_.touching(wanted);
    return runOn(backend, this->workload(this->shape().withSize(part.size).bytes()),
      [&](Backend chosen)
      {
        forEachTile(chosen, static_cast<Index>(touched.size()), progress,
          [&](Index tile, Stage& stage) { readChunk(touched[tile], wanted, stage, destination); });
      });
  }

private:
  /// `destination` is for all of `wanted`.
  void readChunk(Index chunk, const Box& wanted, Stage& stage, const Components& destination) const
  {
    const Piece part = partIn(chunk, wanted, stage);
    part.values->readInto(part.box, stage, crop(destination, part.placed()));
  }

  /// Returns what a chunk has of `wanted`, placed in that box. It lives until the stage finishes.
  Piece partIn(Index chunk, const Box& wanted, Stage& stage) const
  {
    const Box all = chunks_[chunk].intersection({ {}, chunks_.size });
    const std::shared_ptr<const Piece> piece =
      loaded(chunk, all.intersection(shown_), !wanted.contains(all));
    stage.retain(std::const_pointer_cast<Piece>(piece));
    return piece->intersection(all.intersection(wanted)).relativeTo(wanted.origin);
  }

  std::shared_ptr<const Piece> loaded(Index chunk, const Box& box, bool keeps) const
  {
    // Threads whose tiles lie side by side want the same chunk at the same time.
    const std::scoped_lock lock(loading_[chunk % loading_.size()]);
    std::shared_ptr<const Piece> piece = cached_.find<Piece>(chunk);
    if (!piece)
    {
      const OneThread alone;
      piece = std::make_shared<Piece>(load_(box));
      if (keeps)
      {
        cached_.keep(chunk, piece, piece->values->storedBytes());
      }
    }
    return piece;
  }

  ChunkGrid chunks_;
  Box shown_;
  Index storedBytes_;
  Load load_;
  mutable std::array<std::mutex, 61> loading_;
  mutable Cache::Items cached_{ hostCache() };
};

} // namespace vkern
