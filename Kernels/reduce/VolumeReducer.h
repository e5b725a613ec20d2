// The loop of any reduction of volumes, whatever its state and however the values are stored.
#pragma once

#include "exec/TileReduction.h"
#include "reduce/Shortcut.h"

namespace vkern::reduce
{

/// A box of a volume whose values lie on this rank.
struct LocalVolume
{
  Volume volume;
  std::shared_ptr<const Shortcut> shortcut; // or null
  Index3 origin;                            // in the whole volume
  Index3 wholeSize;
  Index firstPlace; // of the whole volume, among all volumes

  /// Converts a place in `box` of this volume to one that counts through all volumes.
  Index placeInAll(const Box& box, Index place) const
  {
    return firstPlace +
      flatten(plus(unflatten(place, box.size), box.movedBy(origin).origin), wholeSize);
  }
};

struct VolumeTile
{
  const LocalVolume* local;
  Box box; // in the local volume
  std::shared_ptr<const OperandReader> reader;
  Index3 pieceOrigin;

  /// Returns an operand for each component.
  std::vector<Operand> read(Stage& stage) const
  {
    return reader->read(box.relativeTo(pieceOrigin), stage);
  }
};

/// Reduces what this rank has of some volumes. The caller merges the ranks' states.
class VolumeReducer
{
public:
  explicit VolumeReducer(const std::vector<Volume>& volumes);

  bool hasValues() const { return !locals_.empty(); }

  /// Sets `result` to the state of all values, as reduceTiles() merges it, and returns the back end
  /// that ran. `reduceTile` fills an empty state from a VolumeTile and a stage. `takeShortcut`
  /// returns the state of a LocalVolume that has a shortcut.
  template <class State, class ReduceTile, class TakeShortcut>
  Backend run(const Fills& fills, Backend requested, const Progress& progress, State& result,
    ReduceTile reduceTile, TakeShortcut takeShortcut) const
  {
    // These states follow the tiles.
    const auto hasShortcut = [](const LocalVolume& local) { return local.shortcut != nullptr; };
    const auto ofShortcuts = mapped(filtered(locals_, hasShortcut), takeShortcut);
    const auto runTiles = [&](Backend chosen)
    {
      const std::vector<VolumeTile> tiles = tilesOn(chosen, fills);
      result = reduceTiles<State>(chosen, tiles.size() + ofShortcuts.size(), progress,
        [&](std::size_t tile, Stage& stage, State& state)
        {
          tile < tiles.size() ? reduceTile(tiles[tile], stage, state)
                              : state.include(ofShortcuts[tile - tiles.size()]);
        });
    };
    return runOn(workload_.bytes > 0 ? requested : Backend::Cpu, workload_, runTiles);
  }

private:
  std::vector<VolumeTile> tilesOn(Backend backend, const Fills& fills) const;

  std::vector<LocalVolume> locals_;
  Workload workload_; // of the dense values alone
};

} // namespace vkern::reduce
