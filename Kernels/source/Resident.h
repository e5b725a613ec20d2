#pragma once

#include "source/Source.h"

#include <mutex>

namespace vkern
{

/// Interleaved values that stay in GPU memory while the budget has room for them. Those that were
/// used longest ago give way.
class Resident : public Source
{
public:
  enum class Kind : std::uint8_t
  {
    Result, // gives way by moving to the host
    Copy    // gives way by vanishing, and takes the room of no result
  };

  /// Uninitialised. Null if there is no room.
  static std::shared_ptr<Resident> create(const Shape& shape, Kind kind);

  /// Tells whether the budget now has that many bytes beside the workspace and the arrays.
  static bool makeRoom(Index bytes, Kind kind = Kind::Result);

  /// The values where they lie now, and stay while this is held. Null for a copy that has vanished.
  std::shared_ptr<const PlainSource> current() const;

  Resident(const Shape& shape, Kind kind);

  Index grain() const override { return 1; }
  Space space() const override { return current()->space(); }
  Index storedBytes() const override { return shape().bytes(); }
  double bytesPerCoreSecond() const override { return kCopiedBytesPerCoreSecond; }
  Components read(const Box& box, Stage& stage) const override;
  void readInto(const Box& box, Stage& stage, const Components& destination) const override;

private:
  void giveWay();

  Kind kind_;
  mutable std::mutex mutex_;
  mutable Index lastUse_ = 0;
  std::shared_ptr<const PlainSource> values_;
};

} // namespace vkern
