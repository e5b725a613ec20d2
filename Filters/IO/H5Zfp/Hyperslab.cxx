#include "IO/H5Zfp/Hyperslab.h"

#include "Arrays/MemoryLimit.h"
#include "IO/H5Zfp/ZfpChunks.h"
#include "IO/H5Zfp/ZfpFilter.h"
#include "core/Collections.h"
#include "core/Error.h"
#include "hdf5/FilterClass.h"

namespace vkern::h5zfp
{
namespace
{

/// HDF5 reads about this much between two reports of progress.
constexpr double kBytesPerRead = 64 << 20;

/// The memory of a hyperslab, which HDF5 fills part by part.
struct Destination
{
  /// Has HDF5 read `part` from a dataset whose first value lies at `corner`.
  void read(hid_t dataset, const h5::Dims& corner, const Hyperslab& part) const
  {
    const auto rank = static_cast<int>(slab.count.size());
    const h5::Id inFile(H5Dget_space(dataset), action);
    const h5::Id inMemory(
      rank > 0 ? H5Screate_simple(rank, slab.count.data(), nullptr) : H5Screate(H5S_SCALAR),
      action);
    const auto select = [&](hid_t space, const h5::Dims& origin)
    {
      const h5::Dims start =
        generated(rank, [&](int axis) { return part.start[axis] - origin[axis]; });
      h5::check(H5Sselect_hyperslab(
                  space, H5S_SELECT_SET, start.data(), nullptr, part.count.data(), nullptr),
        action);
    };
    if (rank > 0)
    {
      select(inFile, corner);
      select(inMemory, slab.start);
    }
    // Without a fill value, HDF5 leaves the memory as it is where nothing was written.
    h5::check(H5Dfill(nullptr, type, values, type, inMemory), action);
    hdf5::lastFilterError().clear();
    const herr_t status = H5Dread(dataset, type, inMemory, inFile, H5P_DEFAULT, values);
    if (status < 0 && !hdf5::lastFilterError().empty())
    {
      throw InputError(hdf5::lastFilterError());
    }
    h5::check(status, action);
  }

  void read(hid_t dataset, const Hyperslab& part) const
  {
    read(dataset, h5::Dims(part.start.size()), part);
  }

  Hyperslab slab;
  hid_t type;
  void* values;
  std::string action;
};

void readThroughCopies(
  hid_t dataset, const RawChunks& chunks, const Destination& destination, const Progress& progress)
{
  const ChunkCopier copier(dataset, chunks.side());
  constexpr Index kMostReports = 100;
  for (Index number = 0; number < chunks.count(); ++number)
  {
    if (number % ceilDiv(chunks.count(), kMostReports) == 0)
    {
      partOf(progress, number, 1, chunks.count());
    }
    const Hyperslab part = chunks.partIn(number);
    const std::optional<RawChunk> chunk = chunks.read(part);
    chunk ? destination.read(copier.copyOf(*chunk), chunks.cornerOf(part), part)
          : destination.read(dataset, part);
  }
}

/// Cuts the slowest long axis between chunks, so that HDF5 decodes each of them once.
std::vector<Hyperslab> partsOf(const Hyperslab& slab, const Storage& storage, double bytes)
{
  const std::size_t axis =
    std::find_if(slab.count.begin(), slab.count.end(), [](hsize_t count) { return count > 1; }) -
    slab.count.begin();
  if (axis == slab.count.size() || storage.isVirtual) // whose chunks lie anywhere
  {
    return { slab };
  }
  const hsize_t side = storage.chunk.empty() ? 1 : storage.chunk[axis];
  const auto layers =
    static_cast<hsize_t>(kBytesPerRead / bytes * static_cast<double>(slab.count[axis]));
  const hsize_t step = (layers / side + 1) * side;
  std::vector<Hyperslab> parts;
  const hsize_t end = slab.start[axis] + slab.count[axis];
  for (hsize_t first = slab.start[axis]; first < end; first += parts.back().count[axis])
  {
    parts.push_back(slab);
    parts.back().start[axis] = first;
    parts.back().count[axis] = std::min(end, (first / step + 1) * step) - first;
  }
  return parts;
}

/// The sources of a virtual dataset and linked files may change while the opened file does not.
void requireUnchanged(hid_t dataset, const Variable& variable)
{
  const h5::Dims dims = dimsOf(dataset);
  const Storage& before = variable.storage;
  const bool isAsLarge =
    std::equal(dims.begin(), dims.end(), variable.axes.begin(), variable.axes.end(),
      [](hsize_t length, const Axis& axis) { return static_cast<Index>(length) >= axis.length; });
  if (!isAsLarge || (!before.isVirtual && Storage::of(dataset).chunk != before.chunk))
  {
    throw InputError("it has changed since the file was opened. Reload the file");
  }
}

} // namespace

Buffer readHyperslab(
  const Variable& variable, const Hyperslab& slab, Backend backend, const Progress& progress)
{
  if (!variable.problem.empty())
  {
    throw InputError(variable.problem);
  }
  const Storage& storage = variable.storage;
  storage.requireSources(slab);
  auto bytes = static_cast<double>(sizeOf(variable.type));
  for (const hsize_t count : slab.count)
  {
    bytes *= static_cast<double>(count);
  }
  requireMemory("it takes", bytes, "Read a part of it, with Extract Subset");
  Buffer values = allocate(static_cast<Index>(bytes));

  const bool needsFilter = storage.usesZfp && !storage.hasZfpChunks;
  const LentZfpFilter filter(needsFilter);
  const h5::Id dataset = openObject(variable.location);
  requireUnchanged(dataset, variable);
  const Destination destination{ slab, h5::typeOf(variable.type), values.get(),
    needsFilter && !filter.isLent()
      ? "reading it through the H5Z-ZFP that this process has registered"
      : "reading its values" };
  if (storage.plainZfp)
  {
    decodeZfpChunks(
      { { dataset, storage.chunk, slab }, *storage.plainZfp, values.get() },
      [&](const Hyperslab& part) { destination.read(dataset, part); }, backend, progress);
  }
  else if (storage.hasZfpChunks)
  {
    readThroughCopies(dataset, { dataset, storage.chunk, slab }, destination, progress);
  }
  else
  {
    const std::vector<Hyperslab> parts = partsOf(slab, storage, bytes);
    for (std::size_t part = 0; part < parts.size(); ++part)
    {
      partOf(progress, static_cast<Index>(part), 1, static_cast<Index>(parts.size()));
      destination.read(dataset, parts[part]);
    }
  }
  return values;
}

} // namespace vkern::h5zfp
