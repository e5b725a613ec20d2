#pragma once

#include "source/Source.h"

namespace vkern
{

/// GPU memory that a simulation owns, and may refill between any two runs of a filter.
class DeviceSource : public PlainSource
{
public:
  /// The values are interleaved. Throws DeviceError unless they lie on a GPU that this process can
  /// use.
  DeviceSource(const void* values, const Shape& shape, gpu::Stream producer);

private:
  friend void waitFor(const Source& source);

  gpu::Stream producer_;
};

/// If `source` is a simulation's memory, waits for the work that the simulation has queued so far.
/// Throws DeviceError if that work has failed.
void waitFor(const Source& source);

} // namespace vkern
