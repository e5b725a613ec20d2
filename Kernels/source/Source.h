// Arrays as algorithms read them: tile by tile, on either back end, however they are stored.
#pragma once

#include "exec/TileLoop.h"

namespace vkern
{

/// Marks the entries of an array that count as missing, whatever they hold.
struct Blanks
{
  const std::uint8_t* flags = nullptr; // one per tuple, x fastest
  std::uint8_t bits = 0;

  Components flagsOf(const Index3& size) const
  {
    return interleaved(const_cast<std::uint8_t*>(flags), { ScalarType::UInt8, size });
  }
};

/// In the place of a rank's number, for what lies on this one.
inline constexpr int kHere = -1;

/// Any number of threads may read a source at once.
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

  /// Any box can be read, but stored forms work in cubes of this side.
  static constexpr Index kGrain = 4;

  /// The grain of the tiles that this source reads fastest.
  virtual Index grain() const { return kGrain; }

  /// Where the stored form lies.
  virtual Space space() const { return Space::Host; }

  /// The other rank that has the values, which then cannot be read here.
  virtual int rank() const { return kHere; }

  const Shape& shape() const { return shape_; }

  /// The memory that the array takes in its stored form.
  virtual Index storedBytes() const = 0;

  /// How fast one core gives values, in bytes of them.
  virtual double bytesPerCoreSecond() const = 0;

  /// For a job that does little but read `bytes` of the values.
  Workload workload(Index bytes) const { return { bytes, bytesPerCoreSecond(), space() }; }

  /// The values of `box`, where the stage's kernels can read them. By default, those that
  /// readInto() writes on the host at once.
  virtual Components read(const Box& box, Stage& stage) const;

  /// Has the values of `box` in `destination` by the time the stage finishes.
  virtual void readInto(const Box& box, Stage& stage, const Components& destination) const = 0;

  /// Writes the values of `part` to `destination`, tile by tile. Returns what ran it.
  virtual Backend expand(const Box& part, const Components& destination, Backend backend,
    const Progress& progress = {}) const;

protected:
  static constexpr double kCopiedBytesPerCoreSecond = 2e9;

  /// The smallest box of whole cubes around `box`.
  Box alignedBoxOf(const Box& box) const;

private:
  Shape shape_;
};

using Sources = std::vector<std::shared_ptr<const Source>>;

/// Plain memory as a source. The memory must outlive it, unless `owner` keeps it.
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
  double bytesPerCoreSecond() const override;
  void readInto(const Box& box, Stage& stage, const Components& destination) const override;
  Components read(const Box& box, Stage& stage) const override;

private:
  Components array_;
  std::shared_ptr<void> owner_;
};

/// Stands for values that another rank has.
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
  double bytesPerCoreSecond() const override { return kCopiedBytesPerCoreSecond; }
  void readInto(const Box& box, Stage& stage, const Components& destination) const override;
  Components read(const Box& box, Stage& stage) const override;

private:
  int rank_;
};

/// For work that only reads: the back end where the values lie.
inline Backend backendNear(const Source& source)
{
  return source.space() == Space::Device ? Backend::Gpu : Backend::Cpu;
}

/// Tiles for kernels that leave little behind. They are large where the source lies on the GPU.
Tiling tilesToRead(Backend backend, const Source& source);

/// Copies small arrays into the memory of `host`. If all lie on the GPU, that is one round trip.
std::vector<Components> copiesOf(const Sources& small, Stage& host);

/// For two of one shape, on all cores.
bool haveSameBits(const Source& first, const Source& second);

} // namespace vkern
