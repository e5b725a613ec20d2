// Decides the order in which a projection or a scan visits its tiles.
#pragma once

#include "reduce/Lines.h"
#include "reduce/Volume.h"

#include <atomic>

namespace vkern::reduce
{

/// Cuts the lines of a volume into bundles of neighbours. A thread takes a bundle tile after tile,
/// and carries each line's state along. Where bundles are too few to keep the threads busy, they
/// are also cut into chunks, whose states are joined afterwards.
///
/// The cuts do not depend on the number of threads, so neither do the results.
class Sweep
{
public:
  enum class Cut : std::uint8_t
  {
    Bundles,
    Layers, // one bundle, so that each tile spans the other axes
    Flat    // one line, through all values in the order of memory
  };

  struct Plan
  {
    int axis;
    Cut cut = Cut::Bundles;
    bool isReversed = false;
    bool isSequential = false; // no chunks
    Index resultBytes = 0;     // per tuple of the input
    bool isInPlace = false;    // the GPU needs no copy of what it reads or writes
    bool keepsStates = false;  // also of lines that a tile holds whole
  };

  Sweep(const Source& source, const Plan& plan, Backend backend);

  struct Tile
  {
    Box box;
    Index number; // among all tiles
    Index bundle;
    Index chunk;
    bool startsChunk;
    bool endsChunk;
  };

  Index bundleCount() const { return bundles_.count(); }
  Index tileCount() const { return bundles_.count() * steps_.count(); }
  bool hasChunks() const { return chunkCount_ > 1; }

  void forEachTile(
    const Progress& progress, const std::function<void(const Tile&, Stage&)>& work) const;

  /// Calls `work` with the first tile of each bundle.
  void forEachBundle(const std::function<void(const Tile&, Stage&)>& work) const;

  /// Returns the states of the tile's lines. They are null where a tile holds its lines whole,
  /// unless the plan keeps them.
  void* statesOf(const Tile& tile, int component) const
  {
    return chunksOf(tile, component).at<char>(tile.chunk);
  }
  Chunks chunksOf(const Tile& tile, int component) const;

  /// Turns the views of a tile so that the lines run along their first axis.
  void arrange(Lines& lines) const { arrange(lines, plan_); }
  static void arrange(Lines& lines, const Plan& plan);

  /// Returns a word for the stage's kernels to raise alarms in. They reach alarms() when the stage
  /// finishes.
  Alarms* newAlarms(Stage& stage) const;
  Alarms alarms() const { return alarms_; }

private:
  Tile tileAt(Index bundle, Index step) const;

  Plan plan_;
  Backend backend_;
  int components_;
  Index tileValues_;
  Index tileBytes_; // in GPU memory
  Tiling bundles_;
  Tiling steps_;
  Index stepsPerChunk_;
  Index chunkCount_;
  Index bytesPerChunk_ = 0; // of one bundle and component
  Buffer states_;
  mutable std::atomic<Alarms> alarms_{ 0 };
};

} // namespace vkern::reduce
