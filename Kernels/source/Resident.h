#pragma once

#include "source/Source.h"

#include <mutex>

namespace vkern
{

/// Interleaved values that stay in GPU memory while the budget has room for them. The arrays that
/// were used longest ago give way first.
class Resident : public Source
{
public:
  enum class Kind : std::uint8_t
  {
    Result, // gives way by moving to the host
    Copy    // gives way by vanishing, and takes the room of no result
  };

  /// Returns uninitialised values, or null if there is no room.
  static std::shared_ptr<Resident> create(const Shape& shape, Kind kind);

  /// Makes other arrays give way, and returns whether the budget then has `bytes` beside the
  /// workspace and the remaining arrays.
  static bool makeRoom(Index bytes, Kind kind = Kind::Result);

  /// Returns the bytes that copies may take in all.
  static Index roomForCopies();

  /// Returns the values where they lie now. They stay there while the result is held. Returns null
  /// for a copy that has vanished.
  std::shared_ptr<const PlainSource> current() const;

  Resident(const Shape& shape, Kind kind);

  Index grain() const override { return 1; }
  Space space() const override { return current()->space(); }
  Index storedBytes() const override { return shape().bytes(); }
  Components read(const Box& box, Stage& stage) const override;
  void readInto(const Box& box, Stage& stage, const Components& destination) const override;

private:
  void giveWay();

  Kind kind_;
  mutable std::mutex mutex_;
  mutable Index lastUse_ = 0;
  std::shared_ptr<const PlainSource> values_;
};

/// Calls `job` as runOn() does, with the space of the chosen back end. It is for a job that needs
/// all its data there at once, and which on the GPU has the budget's free room to itself.
Backend runInSpace(Backend requested, const Workload& workload, const Progress& progress,
  const std::function<void(Space)>& job);

} // namespace vkern
