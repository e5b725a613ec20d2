// Decides which axes of a dataset are x, y and z, which counts time steps, and which components.
#pragma once

#include "IO/H5Zfp/Variable.h"

namespace vkern::h5zfp
{

/// What the user says about the first axis as time, or about the last axis as components.
enum class AxisChoice : std::uint8_t
{
  Auto,
  Yes,
  No
};

/// Holds the numbers of a dataset's axes. All axes without a role have length one.
struct AxisRoles
{
  static constexpr int kNone = -1;

  /// Throws InputError if the dataset has no values, or is no series of volumes.
  static AxisRoles of(const std::vector<Axis>& axes, AxisChoice time, AxisChoice components);

  std::array<int, 3> space{ kNone, kNone, kNone };
  int time = kNone;
  int components = kNone;
};

} // namespace vkern::h5zfp
