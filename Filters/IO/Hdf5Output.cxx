#include "IO/Hdf5Output.h"

#include "IO/Hdf5Driver.h"
#include "core/Error.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

namespace vkern::h5
{
namespace
{

/// A file as HDF5's drivers have it, which keeps its first error to itself.
struct Output : DriverFile
{
  static Output& of(const H5FD_t* file) { return *static_cast<Output*>(const_cast<H5FD_t*>(file)); }

  void note(bool succeeded) const { *error = *error == 0 && !succeeded ? errno : *error; }

  int descriptor = -1;
  int* error = nullptr;
};

struct Opening
{
  int* error;
  bool isNew;
};

H5FD_t* openOutput(const char* path, unsigned flags, hid_t access, haddr_t /*limit*/)
{
  const auto [error, isNew] = *static_cast<const Opening*>(H5Pget_driver_info(access));
  // HDF5 first tries without creating, to see whether it has the file open already.
  if (isNew && !(flags & H5F_ACC_CREAT))
  {
    return nullptr;
  }
  auto* file = new Output{};
  file->error = error;
  file->descriptor = open(path, O_RDWR | O_CLOEXEC);
  file->note(file->descriptor >= 0);
  if (file->descriptor >= 0)
  {
    file->written = std::max<off_t>(lseek(file->descriptor, 0, SEEK_END), 0);
  }
  return file;
}

herr_t closeOutput(H5FD_t* opened)
{
  const std::unique_ptr<Output> file(&Output::of(opened));
  file->note(ftruncate(file->descriptor, static_cast<off_t>(file->allocated)) == 0);
  file->note(close(file->descriptor) == 0);
  return 0;
}

herr_t readOutput(H5FD_t* file, H5FD_mem_t /*kind*/, hid_t /*transfer*/, haddr_t first,
  std::size_t count, void* bytes)
{
  std::memset(bytes, 0, count); // what is allocated may not be written yet
  Output::of(file).note(
    pread(Output::of(file).descriptor, bytes, count, static_cast<off_t>(first)) >= 0);
  return 0;
}

herr_t writeOutput(H5FD_t* opened, H5FD_mem_t /*kind*/, hid_t /*transfer*/, haddr_t first,
  std::size_t count, const void* bytes)
{
  Output& file = Output::of(opened);
  for (std::size_t done = 0; done < count && *file.error == 0;)
  {
    const ssize_t taken = pwrite(file.descriptor, static_cast<const char*>(bytes) + done,
      count - done, static_cast<off_t>(first + done));
    file.note(taken >= 0 || errno == EINTR);
    done += std::max<ssize_t>(taken, 0);
  }
  file.written = std::max<haddr_t>(file.written, first + count);
  return 0;
}

Id registerDriver()
{
  H5FD_class_t driver = driverNamed("VolumeKernels output", 1);
  driver.fapl_size = sizeof(Opening);
  driver.open = openOutput;
  driver.close = closeOutput;
  driver.read = readOutput;
  driver.write = writeOutput;
  driver.query = [](const H5FD_t*, unsigned long* features) -> herr_t
  {
    *features = H5FD_FEAT_AGGREGATE_METADATA | H5FD_FEAT_ACCUMULATE_METADATA;
    return 0;
  };
  return { H5FDregister(&driver), "registering a driver" };
}

} // namespace

void writeFile(const std::string& path, bool isNew,
  const std::function<void(const Node& root, const std::function<void()>& requireWritten)>& fill)
{
  const Session session;
  int error = 0;
  const auto requireWritten = [&]
  {
    if (error != 0)
    {
      throw InputError(std::strerror(error));
    }
  };
  const Id driver = registerDriver();
  const Id access(H5Pcreate(H5P_FILE_ACCESS), "making properties");
  const Opening opening{ &error, isNew };
  check(H5Pset_driver(access, driver, &opening), "choosing a driver");
  // From this version on, all of HDF5's own structures have checksums.
  H5Pset_libver_bounds(access, H5F_LIBVER_V110, H5F_LIBVER_V110);
  {
    const Node file(isNew
        ? H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creationProperties(H5P_FILE_CREATE), access)
        : H5Fopen(path.c_str(), H5F_ACC_RDWR, access),
      isNew ? "creating it" : "opening it on another rank, which must see the same folder,");
    fill(file, requireWritten);
    check(H5Fflush(file, H5F_SCOPE_LOCAL), "writing");
  }
  requireWritten();
}

} // namespace vkern::h5
