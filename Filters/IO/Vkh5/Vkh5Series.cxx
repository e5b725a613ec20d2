#include "IO/Vkh5/Vkh5Series.h"

#include "IO/Vkh5/Vkh5Array.h"
#include "IO/Vkh5/Vkh5ArrayWriting.h"
#include "IO/Vkh5/Vkh5Root.h"
#include "IO/Vkh5/Vkh5Storing.h"

#include <cmath>
#include <sstream>

namespace vkern::vkh5
{
namespace
{

constexpr const char* kSteps = "Steps";
constexpr const char* kStepCount = "NSteps";
constexpr const char* kTimes = "Values";
constexpr Index kFewestBytesPerStep = 64;

h5::Layout timesLayout(hsize_t steps)
{
  return { ScalarType::Float64, { steps }, { 64 }, { H5Z_FILTER_FLETCHER32 }, {}, 1 };
}

/// Returns whether both lack the attribute, or have the same numbers in it.
template <class T>
bool agree(const Object& object, const h5::Node& node, const char* name)
{
  const h5::Attribute* own = object.attribute(name);
  return own ? node.has(name) && h5::Attribute::of(name, node.get<T>(name)).bytes == own->bytes
             : !node.has(name);
}

void linkUnchanged(Object& group, const h5::Node& earlier)
{
  for (Object& child : group.children)
  {
    if (!earlier.hasChild(child.link) || child.link == "PointData" || child.link == "CellData")
    {
      continue;
    }
    const h5::Node other = arrayIn(earlier, child.link);
    if (!child.attribute(kFingerprint))
    {
      other.isGroup() ? linkUnchanged(child, other) : void();
    }
    else if (agree<std::uint64_t>(child, other, kFingerprint))
    {
      Object link;
      link.link = child.link;
      link.sameAs = earlier.path() + "/" + child.link;
      child = link;
    }
  }
}

/// One time axis cannot count in two ways. What is unchanged in `step` must be a link by now.
void requireSameTimeUnits(Object& step, const h5::Node& earlier)
{
  constexpr const char* kFields = "FieldData";
  Object* fields = step.child(kFields);
  for (const std::string name : { "time_units", "time_calendar" })
  {
    const Object* own = fields ? fields->child(name) : nullptr;
    if (own && own->sameAs.empty() && earlier.hasChild(kFields) &&
      earlier.child(kFields).hasChild(name))
    {
      throw InputError(
        "the step's '" + name + "' is not that of the steps before. Save it in another file");
    }
  }
}

/// Keeps /VTKHDF in step with the steps of a lone grid, for as long as VTKHDF can describe them.
class TimeAxis
{
public:
  TimeAxis(h5::Output& output, h5::Node root, Index step)
    : output_(output)
    , root_(std::move(root))
    , step_(step)
  {
  }

  /// Takes the datasets that become rows out of `arrays`, which may be null, and stores the group.
  void addArrays(const h5::Node& stored, const char* kind, const Object* arrays)
  {
    std::vector<std::string> ended =
      root_.hasChild(kind) ? root_.child(kind).childNames() : std::vector<std::string>();
    if (arrays)
    {
      const h5::Node group = stored.addGroup(kind);
      for (const h5::Attribute& role : arrays->attributes)
      {
        group.set(role);
        step_ == 0 ? root_.addGroup(kind).set(role) : void();
      }
      for (const Object& array : arrays->children)
      {
        if (addRow(group, kind, array))
        {
          eraseIf(ended, [&](const std::string& link) { return link == array.link; });
          continue;
        }
        store(output_, group, array);
        isRegular = false;
      }
    }
    for (const std::string& link : ended)
    {
      root_.child(kind).removeLink(link);
      isRegular = false;
    }
  }

  /// The step's geometry must be stored.
  void addGeometry(const h5::Node& stored, Object& step)
  {
    for (const char* attribute : { "Origin", "Spacing", "Direction" })
    {
      isRegular &= agree<double>(step, root_, attribute);
    }
    for (const char* link : { "Points", "XCoordinates", "YCoordinates", "ZCoordinates" })
    {
      const Object* own = step.child(link);
      if (own && step_ == 0)
      {
        root_.addLink(link, stored.path() + "/" + link);
      }
      else if (own && own->sameAs.empty() && root_.hasChild(link))
      {
        root_.removeLink(link);
        isRegular = false;
      }
    }
  }

  bool isRegular = true;

private:
  bool addRow(const h5::Node& group, const char* kind, const Object& array)
  {
    const bool isStarted = root_.hasChild(kind) && root_.child(kind).hasChild(array.link);
    if (!array.isDataset() || (step_ > 0 && !isStarted))
    {
      return false;
    }
    h5::Layout layout = array.layout();
    layout.dims.insert(layout.dims.begin(), step_);
    layout.chunk.insert(layout.chunk.begin(), 1);
    layout.unlimitedAxes = 1;
    h5::Dataset rows = isStarted ? h5::Dataset(root_.child(kind).child(array.link))
                                 : h5::Dataset::create(root_.addGroup(kind), array.link, layout);
    if (!(rows.layout() == layout))
    {
      return false;
    }
    for (const char* name : { "Name", "Units", kFillValues })
    {
      !isStarted&& array.attribute(name) ? rows.set(*array.attribute(name)) : void();
    }
    rows.resize(step_ + 1);
    const h5::Node row = group.addGroup(array.link);
    row.set(kEncodingKey, kRow);
    row.set(kRow, step_);
    row.addLink(kRows, rows.path());
    storeChunks(output_, h5::Dataset(row, rows, step_), array);
    return true;
  }

  h5::Output& output_;
  h5::Node root_;
  Index step_;
};

} // namespace

bool isSeries(const h5::Node& file)
{
  return file.hasChild(kSteps);
}

std::vector<double> timesIn(const h5::Node& file)
{
  const h5::Node steps = file.child(kRoot).child(kSteps);
  const auto count = steps.getOne<Index>(kStepCount);
  const h5::Dataset stored(steps.child(kTimes));
  if (count < 1 || count > file.fileBytes() / kFewestBytesPerStep ||
    !(stored.layout() == timesLayout(count)))
  {
    steps.refuse("does not have a time for each step");
  }
  std::vector<double> times(count);
  stored.readAll(times.data());
  if (!allOf(times, [](double time) { return std::isfinite(time); }) ||
    std::adjacent_find(times.begin(), times.end(), std::greater_equal<>()) != times.end())
  {
    steps.refuse("has times that do not rise");
  }
  return times;
}

h5::Node stepIn(const h5::Node& file, Index step)
{
  return file.child(kSteps).child(std::to_string(step));
}

double prepareStep(const h5::Output& output, Object& step, std::optional<double> time)
{
  if (time && !std::isfinite(*time))
  {
    throw InputError("the time of the step is no finite number");
  }
  if (output.isNew())
  {
    return time.value_or(0);
  }
  const h5::Node file = rootOf(output.file()).root();
  if (!isSeries(file))
  {
    throw InputError("it holds one dataset and no series. To start a series, save its first step "
                     "with Append too, under another name");
  }
  const std::vector<double> times = timesIn(file);
  if (time && *time <= times.back())
  {
    std::ostringstream message;
    message.precision(15);
    message << "its steps reach to the time " << times.back() << ", so the step at " << *time
            << " is not added. For a new series, delete the file or choose another name";
    throw InputError(message.str());
  }
  const h5::Node last = stepIn(file, static_cast<Index>(times.size()) - 1);
  if (step.text("Type") != last.text("Type") || !agree<int>(step, last, "WholeExtent"))
  {
    throw InputError("the step has another type of grid or another extent than the steps before. "
                     "Save it in another file");
  }
  linkUnchanged(step, last);
  requireSameTimeUnits(step, last);
  return time.value_or(std::floor(times.back()) + 1);
}

void storeStep(h5::Output& output, Object step, double time)
{
  const h5::Node& file = output.file();
  const Index number = file.addGroup(kSteps).childCount();
  if (number == 0)
  {
    Object root;
    root.link = kRoot;
    root.attributes = step.attributes;
    describeRoot(root, true);
    root.add(kSteps, {});
    store(output, file, root);
    h5::Dataset::create(file.child(kRoot).child(kSteps), kTimes, timesLayout(0));
  }
  const h5::Node root = file.child(kRoot);

  // The arrays of a lone grid are stored last, as rows if they can be.
  Object arrays;
  for (auto child = step.children.begin(); child != step.children.end();)
  {
    const auto own = child++;
    if (own->link == "PointData" || own->link == "CellData")
    {
      arrays.children.splice(arrays.children.end(), step.children, own);
    }
  }
  step.link = std::to_string(number);
  step.set("Time", time);
  store(output, file.child(kSteps), step);
  const h5::Node stored = stepIn(file, number);
  TimeAxis axis(output, root, number);
  axis.addGeometry(stored, step);
  for (const char* kind : { "PointData", "CellData" })
  {
    axis.addArrays(stored, kind, arrays.child(kind));
  }
  if (!axis.isRegular)
  {
    root.set("Type", kForeignType);
  }

  h5::Dataset times(root.child(kSteps).child(kTimes));
  times.resize(number + 1);
  times.write(number, &time, 1);
  root.child(kSteps).set(kStepCount, number + 1);
}

} // namespace vkern::vkh5
