// Finds where a field's values lie in space and in time.
#pragma once

#include "IO/H5Zfp/Field.h"

namespace vkern::h5zfp
{

/// The numbers of a coordinate with one axis, which rise or fall throughout.
struct Ticks
{
  const Variable* variable;
  std::vector<double> values;
};

/// The grid and the steps of one field, or those that several fields share.
struct Domain
{
  /// Returns what keeps `other` off this domain, such as "size", or an empty string.
  std::string differenceTo(const Domain& other) const;

  /// Takes what only `other` knows. There must be no difference.
  void include(const Domain& other);

  /// Returns the times of the steps, or none for a file without time.
  std::vector<double> times() const;

  Index3 size{};

  /// Are null for an axis that goes by its indices.
  std::array<std::shared_ptr<const Ticks>, 3> ticks{};

  /// Hold the x, y and z of a curvilinear grid, which take the place of the ticks.
  std::array<const Variable*, 3> curvilinear{};

  Index steps = 1;
  std::shared_ptr<const Ticks> timeTicks{};

  /// Are those in which times() counts. The reader chooses them.
  std::string timeUnits{};
};

/// Reads each coordinate of a file once.
class Coordinates
{
public:
  /// Warns of each coordinate that cannot be used, and then leaves its axis to the indices.
  Domain domainOf(const Field& field, const Settings& settings);

private:
  std::shared_ptr<const Ticks> ticksOf(
    const Variable* coordinate, const Axis& axis, const Settings& settings);

  std::map<std::pair<const Variable*, Index>, std::shared_ptr<const Ticks>> read_;
};

/// Returns a coordinate's physical values, given its stored numbers.
std::vector<double> physicalValues(const Variable& coordinate, Buffer stored, Index count);

/// Returns a curvilinear coordinate as a field, whatever the user has said about the data's axes.
Field asField(const Variable& coordinate);

} // namespace vkern::h5zfp
