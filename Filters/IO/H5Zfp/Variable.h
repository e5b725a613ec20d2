// A dataset with what its attributes say about it. It holds nothing open.
#pragma once

#include "IO/H5Zfp/MaskAndScale.h"
#include "IO/H5Zfp/Objects.h"
#include "IO/H5Zfp/Storage.h"

namespace vkern::h5zfp
{

/// What an axis or a coordinate measures. The first three are in the order of VTK's axes.
enum class Meaning : std::uint8_t
{
  X,
  Y,
  Z,
  Time,
  Components,
  Unknown
};

/// An axis of more components than this is taken for something else.
inline constexpr Index kMostComponents = 1024;

struct Variable;

struct Axis
{
  Index length = 0;
  bool isUnlimited = false;
  Meaning meaning = Meaning::Unknown;

  /// Is the attached dimension scale, which in NetCDF may be only a name.
  const Variable* dimension = nullptr;

  /// Holds a number for each place on the axis, or is null.
  const Variable* coordinate = nullptr;
};

struct Variable
{
  Location location;
  ScalarType type = ScalarType::Float32;
  std::vector<Axis> axes; // the slowest first
  Storage storage;
  MaskAndScale maskAndScale;
  std::string units;
  std::string standardName;
  std::string calendar;

  /// Is false for text, for records, and for a NetCDF dimension that has no variable.
  bool holdsNumbers = false;

  /// Is not empty if no value can be read.
  std::string problem;

  /// Is true if the variable places other ones. It then has a meaning, and labels if it is text.
  bool isCoordinate = false;
  Meaning meaning = Meaning::Unknown;
  std::vector<std::string> labels;

  /// Holds the variables that CF's attribute `coordinates` names.
  std::vector<const Variable*> auxiliaries;

  /// Says why its dimension scales are unknown, if they are.
  std::string scalesProblem;
};

} // namespace vkern::h5zfp
