#include "IO/H5Zfp/Catalog.h"

#include "IO/H5Zfp/Attributes.h"
#include "core/Collections.h"
#include "core/Error.h"

namespace vkern::h5zfp
{
namespace
{

/// Returns the path of an object's group, with a slash at its end unless it is empty.
std::string groupOf(const std::string& path)
{
  return path.substr(0, path.rfind('/') + 1);
}

bool isAmong(const std::string& word, std::initializer_list<const char*> words)
{
  return anyOf(words, [lower = inLowerCase(word)](const char* known) { return lower == known; });
}

Meaning meaningOfName(const std::string& name)
{
  const bool isTime = isAmong(name, { "t", "times", "timestep", "step" }) ||
    isAmong(name.substr(0, name.find('_')), { "time" }) ||
    isAmong(name.substr(name.rfind('_') + 1), { "time" });
  // A time of flight is an axis of a histogram.
  return isTime && !isAmong(name, { "time_of_flight" })                     ? Meaning::Time
    : isAmong(name, { "x", "lon", "longitude" })                            ? Meaning::X
    : isAmong(name, { "y", "lat", "latitude" })                             ? Meaning::Y
    : isAmong(name, { "z", "depth", "height", "altitude", "lev", "level" }) ? Meaning::Z
    : isAmong(name, { "component", "components", "comp", "vector", "channel", "xyz", "rgb" })
    ? Meaning::Components
    : Meaning::Unknown;
}

/// Goes by CF's attributes, and then by the name.
Meaning meaningOf(hid_t dataset, const Variable& variable)
{
  const std::string& path = variable.location.path;
  const std::string& units = variable.units;
  const Meaning clues[] = { meaningOfName(textOf(dataset, "axis")),
    units.find(" since ") != std::string::npos                           ? Meaning::Time
      : isAmong(units, { "degrees_east", "degree_east", "degrees_e" })   ? Meaning::X
      : isAmong(units, { "degrees_north", "degree_north", "degrees_n" }) ? Meaning::Y
      : hasAttribute(dataset, "positive")                                ? Meaning::Z
                                                                         : Meaning::Unknown,
    meaningOfName(variable.standardName), meaningOfName(path.substr(groupOf(path).size())),
    meaningOfName(textOf(dataset, "NAME")) };
  return *std::find_if(
    std::begin(clues), std::end(clues) - 1, [](Meaning clue) { return clue != Meaning::Unknown; });
}

void describeValues(hid_t dataset, Variable& variable)
{
  variable.storage = Storage::of(dataset);
  variable.problem = variable.storage.problem;
  variable.storage.requireFilters();
  variable.maskAndScale = MaskAndScale(dataset, variable.type, variable.storage.zfpError);
}

void attach(Variable& scale, Axis& axis)
{
  scale.isCoordinate = true;
  axis.meaning = scale.meaning == Meaning::Unknown ? axis.meaning : scale.meaning;
  axis.coordinate = scale.holdsNumbers && scale.axes.size() == 1 ? &scale : nullptr;
}

/// NetCDF-4 hides a variable that has the name of a dimension, but not its shape.
std::string shownName(const std::string& path)
{
  const std::string prefix = "_nc4_non_coord_";
  std::string name = path;
  const std::size_t first = groupOf(path).size();
  return name.compare(first, prefix.size(), prefix) == 0 ? name.erase(first, prefix.size()) : name;
}

} // namespace

bool Catalog::findsZfpIn(const std::string& file)
{
  const h5::Id root = openFile(file);
  if (H5Lexists(root, "VTKHDF", H5P_DEFAULT) > 0)
  {
    return false;
  }
  bool isFound = false;
  visitObjects(root,
    { [&](const std::string&, hid_t dataset) { isFound = isFound || Storage::of(dataset).usesZfp; },
      [](const std::string&, hid_t) {}, [&](const std::string&, const std::string& problem, bool)
      { isFound |= blamesFormat(problem); } });
  return isFound;
}

Catalog::Catalog(std::string file)
  : file_(std::move(file))
{
  const h5::Id root = openFile(file_);
  std::vector<Variable*> listed;
  std::vector<std::string> nexusGroups;
  const auto listDataset = [&](const std::string& path, hid_t dataset)
  {
    Variable& variable = describe(dataset, [&] { return Location{ file_, path }; });
    if (variable.holdsNumbers && !variable.axes.empty())
    {
      entries_.push_back({ shownName(path), &variable, variable.problem });
      listed.push_back(&variable);
    }
  };
  const auto listGroup = [&](const std::string& path, hid_t group)
  {
    if (H5Aexists(group, "signal") > 0)
    {
      nexusGroups.push_back(path);
    }
  };
  visitObjects(root,
    { listDataset, listGroup,
      [&](const std::string& path, const std::string& problem, bool isExternal)
      { entries_.push_back({ path, nullptr, problem, isExternal }); } });

  // All scales have their paths by now, which HDF5 would search the whole file for.
  for (Variable* variable : listed)
  {
    try
    {
      const h5::Id dataset = openObject(root, variable->location.path);
      linkScales(dataset, *variable);
      linkAuxiliaries(root, dataset, *variable);
    }
    catch (const InputError& error)
    {
      variable->scalesProblem = error.what();
    }
  }
  for (const std::string& path : nexusGroups)
  {
    linkNexusAxes(root, path);
  }
}

std::vector<std::string> Catalog::dataNames() const
{
  std::vector<std::string> names;
  for (const auto& [identity, variable] : variables_)
  {
    if (!variable.isCoordinate)
    {
      names.push_back(shownName(variable.location.path));
    }
  }
  return names;
}

Variable& Catalog::describe(hid_t dataset, const std::function<Location()>& locate)
{
  const std::string identity = identityOf(dataset);
  if (const auto known = variables_.find(identity); known != variables_.end())
  {
    return known->second;
  }
  Variable variable;
  variable.location = locate();
  h5::Dims limits;
  for (const hsize_t length : dimsOf(dataset, &limits))
  {
    variable.axes.push_back({ static_cast<Index>(std::min<hsize_t>(length, INT64_MAX)),
      limits[variable.axes.size()] == H5S_UNLIMITED });
  }
  variable.units = textOf(dataset, "units");
  variable.standardName = textOf(dataset, "standard_name");
  variable.calendar = textOf(dataset, "calendar");
  variable.meaning = meaningOf(dataset, variable);
  const std::optional<ScalarType> type =
    numberTypeOf(h5::Id(H5Dget_type(dataset), "reading its type"));
  variable.holdsNumbers =
    type && textOf(dataset, "NAME").rfind("This is a netCDF dimension but not", 0) != 0;
  if (variable.holdsNumbers)
  {
    variable.type = *type;
    try
    {
      describeValues(dataset, variable);
    }
    catch (const InputError& error)
    {
      variable.problem = error.what();
    }
  }
  return variables_.emplace(identity, std::move(variable)).first->second;
}

Variable* Catalog::find(hid_t root, const std::string& path)
{
  try
  {
    const h5::Id object = openObject(root, path);
    return &describe(object, [&] { return Location{ file_, path }; });
  }
  catch (const InputError&)
  {
    return nullptr; // A subset of a file often keeps the names of variables that it lacks.
  }
}

void Catalog::linkScales(hid_t dataset, Variable& variable)
{
  std::vector<Axis>& axes = variable.axes;
  const std::vector<std::string> labels = textsOf(dataset, "DIMENSION_LABELS");
  for (std::size_t axis = 0; axis < std::min(labels.size(), axes.size()); ++axis)
  {
    axes[axis].meaning = meaningOfName(labels[axis]);
  }
  if (axes.size() == 1 && textOf(dataset, "CLASS") == "DIMENSION_SCALE")
  {
    attach(variable, axes.front());
    axes.front().dimension = &variable;
  }
  const std::vector<std::optional<h5::Id>> scales = dimensionScalesOf(dataset);
  for (std::size_t axis = 0; axis < std::min(scales.size(), axes.size()); ++axis)
  {
    if (const std::optional<h5::Id>& id = scales[axis])
    {
      const auto locate = [&]
      {
        std::string path(h5::check(H5Iget_name(*id, nullptr, 0), "naming a dimension scale"), '\0');
        H5Iget_name(*id, path.data(), path.size() + 1);
        return Location{ fileNameOf(*id), path };
      };
      Variable& scale = describe(*id, locate);
      attach(scale, axes[axis]);
      axes[axis].dimension = &scale;
      if (!scale.holdsNumbers && scale.axes.size() == 1 && scale.axes[0].length <= kMostComponents)
      {
        scale.labels = textsIn(*id);
      }
    }
  }
}

void Catalog::linkAuxiliaries(hid_t root, hid_t dataset, Variable& variable)
{
  for (const std::string& name : wordsOf(dataset, "coordinates", " "))
  {
    // CF searches the variable's group and then those above it.
    Variable* auxiliary = nullptr;
    std::string place = variable.location.path;
    do
    {
      place = groupOf(place.substr(0, place.size() - 1));
      auxiliary = find(root, place + name);
    } while (!auxiliary && !place.empty());
    if (auxiliary && auxiliary->holdsNumbers && auxiliary != &variable)
    {
      auxiliary->isCoordinate = true;
      variable.auxiliaries.push_back(auxiliary);
    }
  }
}

/// An NXdata group names its `signal`, and a dataset or "." for each of the signal's `axes`.
void Catalog::linkNexusAxes(hid_t root, const std::string& path)
{
  const h5::Id group = openObject(root, "/" + path);
  const std::string prefix = path.empty() ? "" : path + "/";
  Variable* signal = find(root, prefix + textOf(group, "signal"));
  const std::vector<std::string> names = wordsOf(group, "axes", ":,");
  for (std::size_t axis = 0; signal && axis < std::min(names.size(), signal->axes.size()); ++axis)
  {
    if (Variable* scale = find(root, prefix + names[axis]))
    {
      attach(*scale, signal->axes[axis]);
    }
  }
}

} // namespace vkern::h5zfp
