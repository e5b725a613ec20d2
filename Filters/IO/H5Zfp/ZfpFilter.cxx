#include "IO/H5Zfp/ZfpFilter.h"

#include "core/Collections.h"
#include "core/Error.h"
#include "hdf5/FilterClass.h"

namespace vkern::h5zfp
{
namespace
{

constexpr const char* kCopying = "copying a chunk";

/// No file on a disk has this number.
constexpr H5Z_filter_t kStandIn = hdf5::kOwnFilter + 1;

h5::Id newFileInMemory()
{
  const h5::Id access(H5Pcreate(H5P_FILE_ACCESS), kCopying);
  h5::check(H5Pset_fapl_core(access, 1 << 16, false), kCopying);
  // HDF5 would first load any file of this name, so it is one that cannot exist.
  return { H5Fcreate("/dev/null/VolumeKernels", H5F_ACC_TRUNC, H5P_DEFAULT, access), kCopying };
}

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

} // namespace

ChunkCopier::ChunkCopier(hid_t dataset, const h5::Dims& side)
  : file_(newFileInMemory())
  , type_(H5Tcopy(dataset), kCopying)
  , space_(H5Screate_simple(static_cast<int>(side.size()), side.data(), nullptr), kCopying)
  , properties_(H5Pcreate(H5P_DATASET_CREATE), kCopying)
{
  hdf5::FilterClass standIn = hdf5::filterClassOf(hdf5::kZfpFilter);
  standIn.id = kStandIn;
  standIn.encoderPresent = 1; // HDF5 makes no dataset without one, but never calls it here.
  h5::check(H5Zregister(&standIn), kCopying);
  h5::check(H5Pset_chunk(properties_, static_cast<int>(side.size()), side.data()), kCopying);
  for (const Filter& filter : filtersOf(h5::Id(H5Dget_create_plist(dataset), kCopying)))
  {
    h5::check(H5Pset_filter(properties_, filter.id == hdf5::kZfpFilter ? kStandIn : filter.id,
                H5Z_FLAG_OPTIONAL, filter.values.size(), filter.values.data()),
      kCopying);
  }
}

h5::Id ChunkCopier::copyOf(const RawChunk& chunk) const
{
  h5::Id copy(H5Dcreate_anon(file_, type_, space_, properties_, H5P_DEFAULT), kCopying);
  const hsize_t corner[H5S_MAX_RANK] = {};
  h5::check(H5Dwrite_chunk(copy, H5P_DEFAULT, chunk.skippedFilters, corner, chunk.bytes.count(),
              chunk.bytes.data()),
    kCopying);
  return copy;
}

LentZfpFilter::LentZfpFilter(bool isNeeded)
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

LentZfpFilter::~LentZfpFilter()
{
  if (isLent_)
  {
    H5Zunregister(hdf5::kZfpFilter);
  }
}

} // namespace vkern::h5zfp
