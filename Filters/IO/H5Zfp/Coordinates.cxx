#include "IO/H5Zfp/Coordinates.h"

#include "IO/H5Zfp/Hyperslab.h"
#include "IO/H5Zfp/TimeUnits.h"
#include "core/Collections.h"
#include "core/Error.h"

#include <cmath>

namespace vkern::h5zfp
{
namespace
{

using SharedTicks = std::shared_ptr<const Ticks>;

/// Returns whether both are known, and differ in the values that both have.
bool differ(const SharedTicks& first, const SharedTicks& second)
{
  if (!first || !second || first == second)
  {
    return false;
  }
  const auto common = static_cast<Index>(std::min(first->values.size(), second->values.size()));
  return !std::equal(first->values.begin(), first->values.begin() + common, second->values.begin());
}

template <class Compare>
bool isStrictlySorted(const std::vector<double>& values, Compare isBefore)
{
  return std::adjacent_find(values.begin(), values.end(), std::not_fn(isBefore)) == values.end();
}

std::vector<double> valuesAlong(const Variable& coordinate, const Axis& axis)
{
  const Index length = coordinate.axes.empty() ? 1 : coordinate.axes.front().length;
  // In NetCDF, the variables along an unlimited dimension need not be equally long.
  const bool hasEdges = length == axis.length + 1 && !axis.isUnlimited;
  if (length < axis.length || (length > axis.length && !hasEdges && !axis.isUnlimited))
  {
    throw InputError(
      "it has " + std::to_string(length) + " values for an axis of " + std::to_string(axis.length));
  }
  const Index count = hasEdges ? length : axis.length;
  const std::size_t rank = coordinate.axes.size();
  std::vector<double> values = physicalValues(coordinate,
    readHyperslab(coordinate, { h5::Dims(rank, 0), h5::Dims(rank, count) }, Backend::Cpu, {}),
    count);
  if (!allOf(values, [](double value) { return std::isfinite(value); }) ||
    !(isStrictlySorted(values, std::less<>()) || isStrictlySorted(values, std::greater<>())))
  {
    throw InputError("its values are missing in places, or neither rise nor fall throughout");
  }
  return hasEdges
    ? generated(axis.length, [&](Index bin) { return (values[bin] + values[bin + 1]) / 2; })
    : values;
}

/// Returns the axis' own coordinate, or else an auxiliary one along the same dimension.
const Variable* coordinateOf(const Axis& axis, const Variable& variable, bool isTime)
{
  const Variable* found = nullptr;
  for (const Variable* other : variable.auxiliaries)
  {
    const bool isAlong =
      other->axes.size() == 1 && axis.dimension && other->axes.front().dimension == axis.dimension;
    const bool isOnlyTime = isTime && axis.length == 1 && other->axes.empty();
    const bool suits = isTime ? other->meaning == Meaning::Time : other->meaning <= Meaning::Z;
    // A forecast also lists the time at which it was made.
    if (suits && (isAlong || isOnlyTime) && (!found || other->standardName == "time"))
    {
      found = other;
    }
  }
  return axis.coordinate ? axis.coordinate : found;
}

/// Returns whether `coordinate` has a value for each point of `field`, or for each of a layer.
bool spans(const Variable& coordinate, const Field& field)
{
  try
  {
    const Field own = asField(coordinate);
    bool fits = own.componentAxis().length == 1 && vkern::dimsOf(own.size()) > 1;
    for (int axis = 0; axis < 3; ++axis)
    {
      const Axis& ours = own.spaceAxis(axis);
      const Axis& theirs = field.spaceAxis(axis);
      fits &= ours.length == 1 ||
        (ours.length == theirs.length &&
          (!ours.dimension || !theirs.dimension || ours.dimension == theirs.dimension));
    }
    return fits;
  }
  catch (const InputError&)
  {
    return false; // It is no field.
  }
}

void warnOf(const Variable& coordinate, const std::string& problem, const Settings& settings)
{
  settings.warn("the coordinate '" + coordinate.location.path +
    "' cannot be used, so indices take its place: " + problem);
}

std::array<const Variable*, 3> curvilinearOf(const Field& field, const Settings& settings)
{
  // A projection's own axes are kept, whereas whole numbers only count the rows.
  const auto isMeasured = [&](int axis)
  {
    const Variable* coordinate = field.spaceAxis(axis).coordinate;
    return coordinate && isFloating(coordinate->type);
  };
  std::array<const Variable*, 3> found{};
  for (const Variable* other : field.variable().auxiliaries)
  {
    const auto axis = static_cast<int>(other->meaning);
    if (axis >= 3 || found[axis] || (axis < 2 && isMeasured(axis)) || !spans(*other, field))
    {
      continue;
    }
    if (other->problem.empty())
    {
      found[axis] = other;
    }
    else
    {
      warnOf(*other, other->problem, settings);
    }
  }
  return found;
}

} // namespace

std::string Domain::differenceTo(const Domain& other) const
{
  if (size != other.size)
  {
    return "size";
  }
  for (int axis = 0; axis < 3; ++axis)
  {
    if (differ(ticks[axis], other.ticks[axis]) ||
      (curvilinear[axis] && other.curvilinear[axis] &&
        curvilinear[axis] != other.curvilinear[axis]))
    {
      return "coordinates";
    }
  }
  const bool haveTicks = timeTicks && other.timeTicks;
  const auto isTimeless = [](const Domain& domain)
  { return domain.steps == 1 && !domain.timeTicks; };
  const bool agree = haveTicks ? !differ(timeTicks, other.timeTicks) &&
      (steps == other.steps || timeTicks->variable == other.timeTicks->variable)
                               : steps == other.steps || isTimeless(*this) || isTimeless(other);
  return agree ? "" : "time steps";
}

void Domain::include(const Domain& other)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    ticks[axis] = ticks[axis] ? ticks[axis] : other.ticks[axis];
    curvilinear[axis] = curvilinear[axis] ? curvilinear[axis] : other.curvilinear[axis];
  }
  timeTicks = timeTicks && steps >= other.steps ? timeTicks : other.timeTicks;
  steps = std::max(steps, other.steps);
}

std::vector<double> Domain::times() const
{
  if (!timeTicks)
  {
    return generated(steps > 1 ? steps : 0, [](Index step) { return static_cast<double>(step); });
  }
  const Variable& own = *timeTicks->variable;
  return convertTimes(timeTicks->values, own.units, timeUnits, own.calendar);
}

Domain Coordinates::domainOf(const Field& field, const Settings& settings)
{
  const Variable& variable = field.variable();
  Domain domain{ field.size() };
  domain.steps = field.timeAxis().length;
  if (!settings.readsCoordinates)
  {
    return domain;
  }
  if (!variable.scalesProblem.empty())
  {
    settings.warn("the coordinates of '" + field.name() +
      "' cannot be found, so indices take their place: " + variable.scalesProblem);
  }
  domain.curvilinear = curvilinearOf(field, settings);
  for (int axis = 0; axis < 3; ++axis)
  {
    const Axis& along = field.spaceAxis(axis);
    domain.ticks[axis] = ticksOf(coordinateOf(along, variable, false), along, settings);
  }
  const SharedTicks times =
    ticksOf(coordinateOf(field.timeAxis(), variable, true), field.timeAxis(), settings);
  if (times && times->values.front() > times->values.back())
  {
    warnOf(*times->variable, "its times fall", settings);
  }
  else
  {
    domain.timeTicks = times;
  }
  return domain;
}

SharedTicks Coordinates::ticksOf(
  const Variable* coordinate, const Axis& axis, const Settings& settings)
{
  if (!coordinate)
  {
    return nullptr;
  }
  SharedTicks& ticks = read_[{ coordinate, axis.length }];
  try
  {
    ticks =
      ticks ? ticks : std::make_shared<Ticks>(Ticks{ coordinate, valuesAlong(*coordinate, axis) });
  }
  catch (const InputError& error)
  {
    warnOf(*coordinate, error.what(), settings);
  }
  return ticks;
}

std::vector<double> physicalValues(const Variable& coordinate, Buffer stored, Index count)
{
  const Unpacked unpacked = coordinate.maskAndScale.apply(std::move(stored), count);
  return visit(unpacked.type,
    [&](auto zero)
    {
      const auto* first = static_cast<const decltype(zero)*>(unpacked.values.get());
      return std::vector<double>(first, first + count);
    });
}

Field asField(const Variable& coordinate)
{
  return { coordinate.location.path, coordinate,
    { AxisChoice::Auto, AxisChoice::No, true, true, {} } };
}

} // namespace vkern::h5zfp
