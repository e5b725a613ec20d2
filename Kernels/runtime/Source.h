// Arrays as algorithms read them: tile by tile, on either back end, however they are stored.
#pragma once

#include "runtime/Pipeline.h"

namespace vkern
{

/// Marks the entries of an array that count as missing, whatever they hold.
struct Blanks
{
  const std::uint8_t* flags = nullptr; // one per tuple, x fastest
  std::uint8_t bits = 0;
};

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

  const Shape& shape() const { return shape_; }

  /// The memory that the array takes in its stored form.
  virtual Index storedBytes() const = 0;

  /// How fast one core gives values, in bytes of them.
  virtual double bytesPerCoreSecond() const = 0;

  /// The values of `box`, where the stage's kernels can read them.
  virtual Components read(const Box& box, Stage& stage) const = 0;

  /// Has the values of `box` in `destination` by the time the stage finishes.
  virtual void readInto(const Box& box, Stage& stage, const Components& destination) const = 0;

  /// Writes the values of `part` to `destination`, tile by tile. Returns what ran it.
  Backend expand(const Box& part, const Components& destination, Backend backend,
    const Progress& progress = {}) const;

protected:
  static constexpr double kCopiedBytesPerCoreSecond = 2e9;

  /// The smallest box of whole cubes around `box`.
  Box hullOf(const Box& box) const;

private:
  Shape shape_;
};

/// Plain memory as a source. The memory must outlive it, and readInto() needs it on the host.
class PlainSource : public Source
{
public:
  explicit PlainSource(Components array)
    : Source(shapeOf(array))
    , array_(std::move(array))
  {
  }

  Index grain() const override { return 1; }
  Space space() const override { return array_.front().space; }
  Index storedBytes() const override { return shape().bytes(); }
  double bytesPerCoreSecond() const override;
  void readInto(const Box& box, Stage& stage, const Components& destination) const override;
  Components read(const Box& box, Stage& stage) const override;

private:
  Components array_;
};

/// For two of one shape, on all cores.
bool haveSameBits(const Source& first, const Source& second);

} // namespace vkern
