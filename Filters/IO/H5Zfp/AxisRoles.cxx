#include "IO/H5Zfp/AxisRoles.h"

#include "IO/Zfp/ComponentAxis.h"
#include "core/Error.h"

namespace vkern::h5zfp
{
namespace
{

constexpr int kNone = AxisRoles::kNone;

/// The pipeline lists every time.
constexpr Index kMostSteps = 1 << 24;

using Axes = std::vector<Axis>;

bool isSpatial(const Axis& axis)
{
  return axis.meaning <= Meaning::Z;
}

std::vector<int> freeAxes(const Axes& axes, const AxisRoles& roles)
{
  return indicesWhere(static_cast<int>(axes.size()),
    [&](int axis) { return axis != roles.time && axis != roles.components; });
}

std::vector<int> freeLongAxes(const Axes& axes, const AxisRoles& roles)
{
  return filtered(freeAxes(axes, roles), [&](int axis) { return axes[axis].length > 1; });
}

/// Returns whether a grid of more than one point is left if `axis` gets a role.
bool leavesGrid(int axis, const Axes& axes, const AxisRoles& roles)
{
  return anyOf(freeLongAxes(axes, roles), [&](int other) { return other != axis; });
}

int namedTime(const Axes& axes, const AxisRoles& roles)
{
  const std::vector<int> found = filtered(freeAxes(axes, roles),
    [&](int axis) { return axes[axis].meaning == Meaning::Time && leavesGrid(axis, axes, roles); });
  const auto firstLong =
    std::find_if(found.begin(), found.end(), [&](int axis) { return axes[axis].length > 1; });
  return firstLong != found.end() ? *firstLong : found.empty() ? kNone : found.front();
}

int namedOrShortComponents(const Axes& axes, const AxisRoles& roles)
{
  const std::vector<int> free = freeLongAxes(axes, roles);
  for (const int axis : free)
  {
    if (axes[axis].meaning == Meaning::Components && free.size() > 1 &&
      axes[axis].length <= kMostComponents)
    {
      return axis;
    }
  }
  const int last = static_cast<int>(axes.size()) - 1;
  if (free.size() + (roles.time == kNone ? 0 : 1) < 4 || free.back() != last)
  {
    return kNone;
  }
  const Axis& axis = axes[last];
  const bool isMeasured = isSpatial(axis) || (axis.coordinate && isFloating(axis.coordinate->type));
  const std::vector<Index> others =
    generated(free.size() - 1, [&](std::size_t other) { return axes[free[other]].length; });
  return !isMeasured && looksLikeComponents(axis.length, others) ? last : kNone;
}

int unnamedTime(const Axes& axes, const AxisRoles& roles)
{
  const bool growsByVolumes = axes.size() >= 4 && axes.front().isUnlimited &&
    std::none_of(axes.begin() + 1, axes.end(), std::mem_fn(&Axis::isUnlimited)) &&
    roles.components != 0 && leavesGrid(0, axes, roles);
  const std::vector<int> free = freeLongAxes(axes, roles);
  const int axis = growsByVolumes ? 0 : free.size() > 3 ? free.front() : kNone;
  return axis == kNone || isSpatial(axes[axis]) ? kNone : axis;
}

/// A fourth axis beside the time, such as the members of an ensemble, is the first or the last.
int surplusAxis(const Axes& axes, const AxisRoles& roles)
{
  const std::vector<int> free = freeLongAxes(axes, roles);
  if (free.size() != 4)
  {
    return kNone;
  }
  const auto rank = [&](int axis) { return std::pair(isSpatial(axes[axis]), axes[axis].length); };
  return rank(free.front()) < rank(free.back()) ? free.front() : free.back();
}

void requireAtMost(Index most, int axis, const Axes& axes, const std::string& what)
{
  if (axis != kNone && axes[axis].length > most)
  {
    throw InputError("it has " + std::to_string(axes[axis].length) + " " + what + ", and at most " +
      std::to_string(most) + " can be read");
  }
}

} // namespace

AxisRoles AxisRoles::of(const Axes& axes, AxisChoice time, AxisChoice components)
{
  if (anyOf(axes, [](const Axis& axis) { return axis.length == 0; }))
  {
    throw InputError("it has no values");
  }
  AxisRoles roles;
  roles.time = time == AxisChoice::Yes && axes.size() > 1 ? 0 : kNone;
  roles.components = components == AxisChoice::Yes && freeAxes(axes, roles).size() > 1
    ? static_cast<int>(axes.size()) - 1
    : kNone;
  const auto guess = [&](int& role, AxisChoice choice, auto rule)
  { role = role == kNone && choice == AxisChoice::Auto ? rule(axes, roles) : role; };
  guess(roles.time, time, namedTime);
  guess(roles.components, components, namedOrShortComponents);
  guess(roles.time, time, unnamedTime);
  guess(roles.components, components, surplusAxis);

  const std::vector<int> space =
    freeAxes(axes, roles).size() > 3 ? freeLongAxes(axes, roles) : freeAxes(axes, roles);
  if (space.size() > 3)
  {
    throw InputError("it has " + std::to_string(space.size()) +
      " axes beside those of its time and components, and a grid has at most three");
  }
  std::copy(space.rbegin(), space.rend(), roles.space.begin());
  requireAtMost(kMostSteps, roles.time, axes, "time steps");
  requireAtMost(kMostComponents, roles.components, axes, "components");
  for (const int axis : space)
  {
    requireAtMost(INT32_MAX, axis, axes, "values on one axis");
  }
  return roles;
}

} // namespace vkern::h5zfp
