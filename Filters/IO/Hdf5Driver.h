// What the drivers share through which HDF5 reads and writes this plugin's files.
#pragma once

#include <vtk_hdf5.h>

#if H5_VERSION_GE(1, 14, 0)
#include <H5FDdevelop.h>
#endif

namespace vkern::h5
{

struct DriverFile : H5FD_t
{
  haddr_t allocated = 0;
  haddr_t written = 0;
};

/// Returns a driver for a kind of DriverFile, which still lacks the functions to open, read, write
/// and close one. Each driver has a number of its own.
inline H5FD_class_t driverNamed(const char* name, [[maybe_unused]] int number)
{
  H5FD_class_t driver{};
#if H5_VERSION_GE(1, 14, 0)
  driver.version = H5FD_CLASS_VERSION;
  driver.value = H5_VFD_RESERVED + number;
#endif
  driver.name = name;
  driver.maxaddr = INT64_MAX;
  driver.fc_degree = H5F_CLOSE_WEAK;
  driver.get_eoa = [](const H5FD_t* file, H5FD_mem_t)
  { return static_cast<const DriverFile*>(file)->allocated; };
  driver.get_eof = [](const H5FD_t* file, H5FD_mem_t)
  { return static_cast<const DriverFile*>(file)->written; };
  driver.set_eoa = [](H5FD_t* file, H5FD_mem_t, haddr_t end) -> herr_t
  {
    static_cast<DriverFile*>(file)->allocated = end;
    return 0;
  };
  return driver;
}

} // namespace vkern::h5
