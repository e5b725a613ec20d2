#include "IO/H5Zfp/Storage.h"

#include "IO/H5Zfp/Attributes.h"
#include "IO/H5Zfp/Objects.h"
#include "core/Collections.h"
#include "core/Error.h"

#include <cmath>
#include <filesystem>
#include <sstream>

namespace vkern::h5zfp
{
namespace
{

/// The sources that have been looked at, by their identities.
using Seen = std::map<std::string, Storage>;

Storage storageOf(hid_t dataset, Seen& seen);

double errorOf(const zfp::StreamFormat& format)
{
  const zfp::StreamMode& mode = format.mode;
  if (mode.lowestExponent < zfp::kLowestExponent)
  {
    return 0;
  }
  const bool hasTolerance = isFloating(format.type) && mode.precision >= 64 &&
    mode.mostBits + 1 >= zfp::StreamMode::kNoMostBits; // Older releases have one bit less.
  return hasTolerance ? std::ldexp(1.0, mode.lowestExponent) : HUGE_VAL;
}

void describeZfp(hid_t dataset, const hdf5::FilterValues& values, bool isAlone, Storage& storage)
{
  storage.usesZfp = true;
  hdf5::ZfpChunkFormat format{};
  try
  {
    format = hdf5::ZfpChunkFormat::of(values);
  }
  catch (const InputError&)
  {
    return; // H5Z-ZFP leaves no header where it cannot code the chunks, which then stay plain.
  }
  storage.zfpError = errorOf(format.stream);

  const h5::Id type(H5Dget_type(dataset), "reading its type");
  const h5::Dims longSides = filtered(storage.chunk, [](hsize_t side) { return side > 1; });
  const double chunkBytes =
    std::accumulate(longSides.begin(), longSides.end(), static_cast<double>(H5Tget_size(type)),
      [](double bytes, hsize_t side) { return bytes * static_cast<double>(side); });
  if (chunkBytes != static_cast<double>(format.bytes())) // HDF5 would trust the filter's size.
  {
    storage.problem = "it has a zfp header for another type or size of chunk";
    return;
  }
  const zfp::StreamFormat& stream = format.stream;
  const Index size[] = { stream.size[0], stream.size[1], stream.size[2], stream.fourthLength };
  const std::optional<ScalarType> number = numberTypeOf(type);
  if (isAlone && !format.isBigEndian && number && H5Tequal(type, h5::typeOf(*number)) > 0 &&
    std::equal(longSides.rbegin(), longSides.rend(), size, size + stream.dims,
      [](hsize_t side, Index length) { return static_cast<Index>(side) == length; }))
  {
    storage.plainZfp = stream;
  }
}

void describeChunks(hid_t dataset, hid_t properties, Storage& storage)
{
  storage.chunk = dimsOf(dataset);
  unsigned options = 0; // With any, the chunks at the edges are not filtered.
  H5Pget_chunk_opts(properties, &options);
  h5::check(H5Pget_chunk(properties, static_cast<int>(storage.chunk.size()), storage.chunk.data()),
    "reading its layout");
  const std::vector<Filter> filters = filtersOf(properties);
  for (const Filter& filter : filters)
  {
    if (filter.id == hdf5::kZfpFilter)
    {
      storage.hasZfpChunks = options == 0;
      describeZfp(dataset, filter.values, filters.size() == 1 && options == 0, storage);
    }
    else
    {
      storage.otherFilters.emplace(filter.id, filter.name);
    }
  }
}

/// Returns the name of a source. Of numbered sources, it names the first.
template <class Get>
std::string sourceName(Get get, hid_t properties, std::size_t source, bool& isNumbered)
{
  std::string name(h5::check(get(properties, source, nullptr, 0), "listing its sources"), '\0');
  get(properties, source, name.data(), name.size() + 1);
  for (std::size_t at = 0; (at = name.find('%', at)) != std::string::npos; ++at)
  {
    isNumbered |= name[at + 1] == 'b';
    name.replace(at, 2, name[at + 1] == 'b' ? "0" : "%");
  }
  return name;
}

/// Searches for the file of a source in the order in which HDF5 does.
std::string findSourceFile(hid_t dataset, const std::string& name)
{
  using Path = std::filesystem::path;
  const Path own = fileNameOf(dataset);
  if (name == ".")
  {
    return own;
  }
  std::error_code ignored;
  const Path folder = std::filesystem::absolute(own, ignored).parent_path();
  const bool isAbsolute = Path(name).is_absolute();
  const Path relative = isAbsolute ? Path(name).filename() : Path(name);
  std::vector<Path> candidates(isAbsolute ? 1 : 0, name);
  const char* variable = std::getenv("HDF5_VDS_PREFIX");
  std::istringstream prefixes(variable ? variable : "");
  for (std::string prefix; std::getline(prefixes, prefix, ':');)
  {
    const std::string origin = "${ORIGIN}";
    const bool isRelative = prefix.rfind(origin, 0) == 0;
    candidates.push_back(
      Path(isRelative ? folder.string() + prefix.substr(origin.size()) : prefix) / relative);
  }
  candidates.insert(candidates.end(),
    { folder / relative, relative,
      std::filesystem::canonical(own, ignored).parent_path() / relative });
  for (const Path& candidate : candidates)
  {
    if (std::filesystem::is_regular_file(candidate, ignored))
    {
      return candidate;
    }
  }
  throw InputError("that file is missing");
}

void includeSource(const Location& location, Storage& storage, Seen& seen)
{
  const h5::Id dataset = openObject(location);
  const auto [entry, isNew] = seen.try_emplace(identityOf(dataset));
  Storage& source = entry->second;
  if (isNew)
  {
    source.problem = "it is damaged, or is its own source"; // until the next line has returned
    source = storageOf(dataset, seen);
  }
  storage.usesZfp |= source.usesZfp;
  storage.zfpError = std::max(storage.zfpError, source.zfpError);
  storage.otherFilters.insert(source.otherFilters.begin(), source.otherFilters.end());
  if (!source.problem.empty() || !source.gaps.empty())
  {
    throw InputError(source.problem.empty() ? source.gaps.front().problem : source.problem);
  }
}

void describeSources(hid_t dataset, hid_t properties, Storage& storage, Seen& seen)
{
  storage.isVirtual = true;
  std::size_t count = 0;
  h5::check(H5Pget_virtual_count(properties, &count), "listing its sources");
  for (std::size_t source = 0; source < count; ++source)
  {
    bool isNumbered = false;
    const std::string file = sourceName(H5Pget_virtual_filename, properties, source, isNumbered);
    const std::string path = sourceName(H5Pget_virtual_dsetname, properties, source, isNumbered);
    try
    {
      includeSource({ findSourceFile(dataset, file), path }, storage, seen);
    }
    catch (const InputError& error)
    {
      const h5::Id part(H5Pget_virtual_vspace(properties, source), "listing its sources");
      Storage::Gap gap{ h5::Dims(H5S_MAX_RANK), h5::Dims(H5S_MAX_RANK, H5S_UNLIMITED),
        "its source '" + path + "' in '" + file + "' cannot be read: " + error.what() };
      if (!isNumbered)
      {
        H5Sget_select_bounds(part, gap.first.data(), gap.last.data());
      }
      storage.gaps.push_back(gap);
    }
  }
}

Storage storageOf(hid_t dataset, Seen& seen)
{
  Storage storage;
  const h5::Id properties(H5Dget_create_plist(dataset), "reading its layout");
  if (H5Pget_layout(properties) == H5D_CHUNKED)
  {
    describeChunks(dataset, properties, storage);
  }
  else if (H5Pget_layout(properties) == H5D_VIRTUAL)
  {
    describeSources(dataset, properties, storage, seen);
  }
  return storage;
}

/// A Session loads no plugins, so that HDF5 never looks for H5Z-ZFP. Other filters may be loaded.
bool findFilter(H5Z_filter_t filter)
{
  unsigned before = 0;
  H5PLget_loading_state(&before);
  H5PLset_loading_state(H5PL_FILTER_PLUGIN);
  const bool isFound = H5Zfilter_avail(filter) > 0;
  H5PLset_loading_state(before);
  return isFound;
}

} // namespace

std::vector<Filter> filtersOf(hid_t properties)
{
  const std::string action = "reading its filters";
  return generated(static_cast<unsigned>(h5::check(H5Pget_nfilters(properties), action)),
    [&](unsigned place)
    {
      hdf5::FilterValues values(256); // HDF5 refuses to be asked for more.
      std::size_t count = values.size();
      char name[128] = {};
      const H5Z_filter_t id = H5Pget_filter2(
        properties, place, nullptr, &count, values.data(), sizeof(name) - 1, name, nullptr);
      h5::check(id, action);
      values.resize(std::min(count, values.size()));
      return Filter{ id, values, name };
    });
}

Storage Storage::of(hid_t dataset)
{
  Seen seen;
  return storageOf(dataset, seen);
}

void Storage::requireFilters() const
{
  for (const auto& [filter, name] : otherFilters)
  {
    if (!findFilter(filter))
    {
      throw InputError("it passes through HDF5's filter " + std::to_string(filter) +
        (name.empty() ? "" : " (" + name + ")") +
        ", which this ParaView lacks. Put that filter on HDF5_PLUGIN_PATH, or remove it with "
        "h5repack");
    }
  }
}

void Storage::requireSources(const Hyperslab& slab) const
{
  for (const Gap& gap : gaps)
  {
    bool isTouched = true;
    for (std::size_t axis = 0; axis < slab.start.size(); ++axis)
    {
      isTouched &=
        slab.start[axis] <= gap.last[axis] && gap.first[axis] < slab.start[axis] + slab.count[axis];
    }
    if (isTouched)
    {
      throw InputError(gap.problem);
    }
  }
}

h5::Dims dimsOf(hid_t dataset, h5::Dims* limits)
{
  const h5::Id space(H5Dget_space(dataset), "reading its size");
  h5::Dims dims(h5::check(H5Sget_simple_extent_ndims(space), "reading its size"));
  if (limits)
  {
    limits->resize(dims.size());
  }
  H5Sget_simple_extent_dims(space, dims.data(), limits ? limits->data() : nullptr);
  return dims;
}

Index productOf(const h5::Dims& numbers)
{
  return static_cast<Index>(
    std::accumulate(numbers.begin(), numbers.end(), hsize_t{ 1 }, std::multiplies<>()));
}

} // namespace vkern::h5zfp
