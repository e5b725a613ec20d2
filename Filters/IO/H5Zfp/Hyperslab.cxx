#include "IO/H5Zfp/Hyperslab.h"

#include "Arrays/MemoryLimit.h"
#include "IO/H5Zfp/ZfpChunks.h"
#include "core/Collections.h"
#include "core/Error.h"
#include "hdf5/FilterClass.h"

namespace vkern::h5zfp
{
namespace
{

/// HDF5 reads about this much between two reports of progress.
constexpr double kBytesPerRead = 64 << 20;

/// Returns whether MPI ranks are writing a file together, as those of a simulation do.
bool isWritingInParallel()
{
#ifdef H5_HAVE_PARALLEL
  std::vector<hid_t> files(std::max<ssize_t>(H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_FILE), 0));
  H5Fget_obj_ids(H5F_OBJ_ALL, H5F_OBJ_FILE, files.size(), files.data());
  return anyOf(files,
    [](hid_t file)
    {
      unsigned intent = 0;
      H5Fget_intent(file, &intent);
      return (intent & H5F_ACC_RDWR) != 0 &&
        H5Pget_driver(h5::Id(H5Fget_access_plist(file), "looking at open files")) == H5FD_MPIO;
    });
#else
  return false;
#endif
}

/// Lends HDF5 the plugin's ZFP decoder, unless the process has registered H5Z-ZFP. The decoder must
/// not stay, because HDF5 would then never load H5Z-ZFP for a program that wants to write with it.
/// HDF5 gives it back only once the datasets that use it are closed.
class LentZfpFilter
{
public:
  explicit LentZfpFilter(bool isNeeded)
    : isLent_(isNeeded && H5Zfilter_avail(hdf5::kZfpFilter) <= 0)
  {
    if (isLent_ && isWritingInParallel()) // Taking a filter back flushes all files, collectively.
    {
      throw InputError("it needs a ZFP filter in HDF5, which cannot be added while a parallel file "
                       "is open for writing. Close that file first, or register H5Z-ZFP");
    }
    if (isLent_)
    {
      h5::check(H5Zregister(&hdf5::filterClassOf(hdf5::kZfpFilter)), "registering a filter");
    }
  }
  ~LentZfpFilter()
  {
    if (isLent_)
    {
      H5Zunregister(hdf5::kZfpFilter);
    }
  }
  LentZfpFilter(const LentZfpFilter&) = delete;
  LentZfpFilter& operator=(const LentZfpFilter&) = delete;

  bool isLent() const { return isLent_; }

private:
  bool isLent_;
};

/// Has HDF5 read `part` into its place among the `values` of `slab`.
void readPart(hid_t dataset, hid_t type, const Hyperslab& slab, const Hyperslab& part, void* values,
  const std::string& action)
{
  const auto rank = static_cast<int>(slab.count.size());
  const h5::Id inFile(H5Dget_space(dataset), "reading its size");
  const h5::Id inMemory(
    rank > 0 ? H5Screate_simple(rank, slab.count.data(), nullptr) : H5Screate(H5S_SCALAR),
    "making a space");
  const h5::Dims place =
    generated(rank, [&](int axis) { return part.start[axis] - slab.start[axis]; });
  const auto select = [&](hid_t space, const h5::Dims& start)
  {
    h5::check(
      H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, part.count.data(), nullptr),
      "choosing values");
  };
  if (rank > 0)
  {
    select(inFile, part.start);
    select(inMemory, place);
  }
  // Without a fill value, HDF5 leaves the memory as it is where nothing was written.
  h5::check(H5Dfill(nullptr, type, values, type, inMemory), "clearing memory");
  hdf5::lastFilterError().clear();
  const herr_t status = H5Dread(dataset, type, inMemory, inFile, H5P_DEFAULT, values);
  if (status < 0 && !hdf5::lastFilterError().empty())
  {
    throw InputError(hdf5::lastFilterError());
  }
  h5::check(status, action);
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

  const bool needsFilter = storage.usesZfp && !storage.plainZfp;
  const LentZfpFilter filter(needsFilter);
  const std::string action = needsFilter && !filter.isLent()
    ? "reading it through the H5Z-ZFP that this process has registered"
    : "reading its values";
  const h5::Id dataset = openObject(variable.location);
  requireUnchanged(dataset, variable);
  const auto readByHdf5 = [&](const Hyperslab& part)
  { readPart(dataset, h5::typeOf(variable.type), slab, part, values.get(), action); };
  if (storage.plainZfp)
  {
    decodeZfpChunks({ dataset, storage.chunk, *storage.plainZfp, slab, values.get() }, readByHdf5,
      backend, progress);
    return values;
  }
  const std::vector<Hyperslab> parts = partsOf(slab, storage, bytes);
  for (std::size_t part = 0; part < parts.size(); ++part)
  {
    partOf(progress, static_cast<Index>(part), 1, static_cast<Index>(parts.size()));
    readByHdf5(parts[part]);
  }
  return values;
}

} // namespace vkern::h5zfp
