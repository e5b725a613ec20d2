// The interface of every encoding: a form, such as compressed or sparse, in which an array stays in
// memory and is saved.
#pragma once

#include "exec/HostCache.h"
#include "measure/ValueRanges.h"

#include <optional>
#include <string_view>

namespace vkern
{

class BrickRanges;

/// A source that decodes its values when they are read. Saving one is an error unless the table in
/// Filters/IO/Vkh5/Vkh5Encodings.h lists its encoding.
class EncodedSource : public Source
{
public:
  using Source::Source;

  /// Returns the name of the encoding, which is the same for all sources of one class.
  virtual std::string_view encoding() const = 0;

  /// Returns the ranges of the values.
  virtual ValueRanges measure() const { return rangesOf(*this); }

  /// Returns the ranges that the encoding has of a component's bricks, without decoding any, or
  /// null. They may narrow as values are read. Throws InputError if they lie in a file that is
  /// damaged.
  virtual std::shared_ptr<const BrickRanges> storedRanges(int /*component*/) const
  {
    return nullptr;
  }

  /// Returns an interval that holds a component's values in `box`, without decoding any. Returns
  /// nothing if the encoding has no ranges.
  virtual std::optional<Interval> rangeIn(int component, const Box& box) const;

  /// Writes the values of `boxes`, one after the other along `axis`. The boxes have one size. If
  /// there are several, each is a cube of the grain that only the array's end may cut short, and
  /// not on `axis`. `destination` lies in the stage's space, and its kernels can read the values.
  virtual void readStackInto(
    const std::vector<Box>& boxes, int axis, Stage& stage, const Components& destination) const;

  /// Holds what readers have decoded, from number zero up, and what they have measured.
  Cache::Items& cached() const { return cached_; }

  /// Returns the coarsest level that readLevelInto() can read.
  virtual int coarsestLevel() const { return 0; }

  /// Does what readInto() does for a level, without decoding the finer ones. Level L has every
  /// 2^L-th value on each axis, and `box` counts those.
  virtual void readLevelInto(
    int /*level*/, const Box& box, Stage& stage, const Components& destination) const
  {
    readInto(box, stage, destination);
  }

  /// Returns whether the encoding has rounded the values to an error bound. Saving the decoded
  /// values without loss would then take far more room than the user expects.
  virtual bool isRounded() const { return false; }

  /// Returns whether an array keeps this encoding when it is written to or copied.
  virtual bool survivesWrites() const { return false; }

  /// Encodes `changed` without loss. These are the values of this source after some writes. Returns
  /// null unless the encoding survivesWrites().
  virtual std::shared_ptr<const Source> reencode(
    const std::shared_ptr<const Source>& /*changed*/, Backend /*backend*/) const
  {
    return nullptr;
  }

private:
  mutable Cache::Items cached_{ hostCache() };
};

/// Returns null unless `source`, which may be null, is encoded.
inline const EncodedSource* asEncoded(const Source* source)
{
  return dynamic_cast<const EncodedSource*>(source);
}

} // namespace vkern
