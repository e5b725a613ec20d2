#include "IO/Hdf5Input.h"

#include "IO/Hdf5Driver.h"
#include "IO/Journal.h"

#include <cstring>

namespace vkern::h5
{
namespace
{

struct Reading
{
  std::shared_ptr<const InputFile> file;
  Journal journal;

  /// If this is set, it receives the place of the values that HDF5 asks for, which are not read.
  FileRange* located = nullptr;
};

using SharedReading = std::shared_ptr<Reading>;

struct Input : DriverFile
{
  SharedReading reading;
};

H5FD_t* openFile(const char* /*path*/, unsigned /*flags*/, hid_t access, haddr_t /*limit*/)
{
  auto* file = new Input{};
  file->reading = **static_cast<const SharedReading* const*>(H5Pget_driver_info(access));
  file->written = file->reading->file->bytes();
  return file;
}

herr_t readFile(H5FD_t* opened, H5FD_mem_t kind, hid_t /*transfer*/, haddr_t address,
  std::size_t size, void* bytes)
{
  const Reading& reading = *static_cast<Input*>(opened)->reading;
  const FileRange range{ static_cast<Index>(address), static_cast<Index>(size) };
  if (reading.located && kind == H5FD_MEM_DRAW)
  {
    *reading.located = range;
    return 0;
  }
  try
  {
    // HDF5 looks for its signature beyond the end too.
    const Index count = std::clamp<Index>(reading.file->bytes() - range.first, 0, range.count);
    std::memset(static_cast<char*>(bytes) + count, 0, range.count - count);
    reading.file->read(range.first, bytes, count);
    reading.journal.applyTo(range.first, bytes, count);
    return 0;
  }
  catch (const std::exception& error)
  {
    H5Epush2(H5E_DEFAULT, __FILE__, "readFile", __LINE__, H5E_ERR_CLS, H5E_IO, H5E_READERROR, "%s",
      error.what());
    return -1;
  }
}

/// The driver stays registered, because HDF5 uses it until the last node of a file is closed.
hid_t inputDriver()
{
  static hid_t registered = -1;
  if (H5Iget_type(registered) != H5I_VFL)
  {
    H5FD_class_t driver = driverNamed("VolumeKernels input", 0);
    driver.fapl_size = sizeof(const SharedReading*);
    driver.open = openFile;
    driver.read = readFile;
    driver.write = [](H5FD_t*, H5FD_mem_t, hid_t, haddr_t, std::size_t, const void*) { return -1; };
    driver.close = [](H5FD_t* file)
    {
      delete static_cast<Input*>(file);
      return 0;
    };
    registered = check(H5FDregister(&driver), "registering a driver");
  }
  return registered;
}

} // namespace

Node openInput(const std::string& path)
{
  const auto input = std::make_shared<InputFile>(path);
  const auto reading = std::make_shared<Reading>(Reading{ input, Journal::atEndOf(*input) });
  const Id access(H5Pcreate(H5P_FILE_ACCESS), "making properties");
  const SharedReading* opening = &reading;
  check(
    H5Pset_driver(access, inputDriver(), static_cast<const void*>(&opening)), "choosing a driver");
  const Node file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access), "opening it as HDF5");
  file.ofFile<SharedReading>() = reading;
  return file;
}

std::shared_ptr<const InputFile> inputOf(const Node& node)
{
  return node.ofFile<SharedReading>()->file;
}

FileRange locateChunk(const Dataset& dataset, const Dims& corner)
{
  // HDF5 1.10 walks through all chunks to tell where one lies, but finds it at once to read it.
  Reading& reading = *dataset.ofFile<SharedReading>();
  FileRange range;
  std::uint32_t skipped = 0;
  std::uint8_t untouched = 0;
  reading.located = &range;
  const herr_t status = H5Dread_chunk(
    dataset.values(), H5P_DEFAULT, dataset.positionOf(corner).data(), &skipped, &untouched);
  reading.located = nullptr;
  return status >= 0 && skipped == 0 ? range : FileRange();
}

} // namespace vkern::h5
