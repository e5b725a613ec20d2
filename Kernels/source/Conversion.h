// Converts arrays to another type, on the host and tile by tile.
#pragma once

#include "source/Source.h"

namespace vkern
{

/// Converts between host arrays of one size. One of the two must have a type that a codec takes.
/// Integers keep their top bit on top, and floating values must be whole and in range.
void convert(const Components& from, const Components& to);

/// Shows the values of another source in a new type or order, and stores nothing itself.
class DerivedSource : public Source
{
public:
  DerivedSource(const Shape& shape, std::shared_ptr<const Source> inner)
    : Source(shape)
    , inner_(std::move(inner))
  {
  }

  Index storedBytes() const override { return inner_->storedBytes(); }
  double bytesPerCoreSecond() const override { return inner_->bytesPerCoreSecond(); }
  const std::shared_ptr<const Source>& inner() const { return inner_; }

protected:
  std::shared_ptr<const Source> inner_;
};

/// Returns `source` as `type`, with NaN for its blanks. Returns `source` itself if that changes
/// nothing.
std::shared_ptr<const Source> converted(
  std::shared_ptr<const Source> source, ScalarType type, Blanks blanks = {});

} // namespace vkern
