// Defines how algorithms read an array: tile by tile, on either back end, however it is stored.
#pragma once

#include "core/Collections.h"
#include "exec/TileLoop.h"

namespace vkern
{

/// Marks tuples as missing, whatever values they hold. A tuple is blank if its flag has any of
/// `bits` set.
struct Blanks
{
  const std::uint8_t* flags = nullptr; // one per tuple, x fastest
  std::uint8_t bits = 0;

  Components flagsOf(const Index3& size) const
  {
    return interleaved(const_cast<std::uint8_t*>(flags), { ScalarType::UInt8, size });
  }
};

/// Replaces a rank number for data that lies on the calling rank.
inline constexpr int kHere = -1;

/// Gives read access to an array in any stored form, such as plain, compressed or sparse. Any
/// number of threads may read a source at once.
class Source
{
public:
  explicit Source(const Shape& shape)
    : shape_(shape)
  {
  }
  virtual ~Source() = default;
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  /// Stored forms work in cubes with this side length, although any box can be read.
  static constexpr Index kGrain = 4;

  /// Returns the grain that tiles should have for this source to read them fastest.
  virtual Index grain() const { return kGrain; }

  /// Returns whether the stored form lies in host or in device memory.
  virtual Space space() const { return Space::Host; }

  /// Returns kHere, or the rank that has the values. Another rank's values cannot be read here.
  virtual int rank() const { return kHere; }

  const Shape& shape() const { return shape_; }

  /// Returns the memory that the array takes in its stored form.
  virtual Index storedBytes() const = 0;

  /// Returns how many bytes of plain values one CPU core reads from this source in a second.
  virtual double bytesPerCoreSecond() const { return kCopiedBytesPerCoreSecond; }

  /// Returns the workload of a job that does little more than read `bytes` bytes of the values.
  Workload workload(Index bytes) const { return { bytes, bytesPerCoreSecond(), space() }; }

  /// Returns the values of `box` in memory that the stage's kernels can read. The default calls
  /// readInto() with host memory, and relies on it to write the values immediately.
  virtual Components read(const Box& box, Stage& stage) const;

  /// Writes the values of `box` to `destination`. They are there by the time the stage finishes.
  virtual void readInto(const Box& box, Stage& stage, const Components& destination) const = 0;

  /// Writes the values of `part` to `destination`, tile by tile. Returns the back end that was
  /// used.
  virtual Backend expand(const Box& part, const Components& destination, Backend backend,
    const Progress& progress = {}) const;

protected:
  static constexpr double kCopiedBytesPerCoreSecond = 2e9;

  /// Widens `box` to multiples of kGrain, and clips the result to the array.
  Box alignedBoxOf(const Box& box) const;

private:
  Shape shape_;
};

using Sources = std::vector<std::shared_ptr<const Source>>;

/// Reads plain memory. The memory must outlive the source, unless `owner` keeps it alive.
class PlainSource : public Source
{
public:
  explicit PlainSource(Components array, std::shared_ptr<void> owner = nullptr)
    : Source(shapeOf(array))
    , array_(std::move(array))
    , owner_(std::move(owner))
  {
  }

  const Components& views() const { return array_; }

  Index grain() const override { return 1; }
  Space space() const override { return array_.front().space; }
  Index storedBytes() const override { return shape().bytes(); }
  void readInto(const Box& box, Stage& stage, const Components& destination) const override;
  Components read(const Box& box, Stage& stage) const override;

private:
  Components array_;
  std::shared_ptr<void> owner_;
};

/// Stands in for an array that lies on another rank. Reading it throws std::logic_error.
class RemoteSource : public Source
{
public:
  RemoteSource(const Shape& shape, int rank)
    : Source(shape)
    , rank_(rank)
  {
  }

  int rank() const override { return rank_; }
  Index storedBytes() const override { return 0; }
  void readInto(const Box& box, Stage& stage, const Components& destination) const override;

private:
  int rank_;
};

/// Returns the back end on which the values lie, which is the best one for work that only reads.
inline Backend backendNear(const Source& source)
{
  return source.space() == Space::Device ? Backend::Gpu : Backend::Cpu;
}

/// Returns the tiles for a kernel that reads the source and writes little. They are large if the
/// source lies on the GPU and is read there.
Tiling tilesToRead(Backend backend, const Source& source);

/// Calls `visit` with each position of a lattice, on all cores.
template <class Visit>
void forEachPosition(const Index3& size, Visit visit)
{
  const Tiling tiles(size, 1, 1 << 14);
  forEachTile(Backend::Cpu, tiles.count(), {},
    [&](Index tile, Stage& /*stage*/)
    {
      const Box box = tiles[tile];
      for (Index row = 0; row < box.size[1] * box.size[2]; ++row)
      {
        Index3 at = plus({ 0, row % box.size[1], row / box.size[1] }, box.origin);
        for (; at[0] < box.end(0); ++at[0])
        {
          visit(at);
        }
      }
    });
}

/// Copies small arrays into the scratch memory of the stage `host`. If they all lie on the GPU, one
/// round trip fetches them all.
std::vector<Components> copiesOf(const Sources& small, Stage& host);

/// Compares two sources of the same shape bit by bit, on all CPU cores.
bool haveSameBits(const Source& first, const Source& second);

} // namespace vkern
