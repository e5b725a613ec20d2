// Copies a file of classic NetCDF to NetCDF-4, which H5ZFPReader opens.
//   volumekernels-copy-netcdf SOURCE TARGET [--outline]
// An outline has all variables, but values only in those that can be an axis.
#include <vtk_netcdf.h>

#if VTK_MODULE_USE_EXTERNAL_vtknetcdf
#include <netcdf_mem.h>
#else
#include <vtknetcdf/include/netcdf_mem.h>
#endif

#include <fcntl.h>
#include <sys/mman.h>

#include <array>
#include <filesystem>
#include <iostream>
#include <vector>

namespace
{

using Name = std::array<char, NC_MAX_NAME + 1>;

void check(int status)
{
  if (status != NC_NOERR)
  {
    throw std::runtime_error(nc_strerror(status));
  }
}

struct Variable
{
  Variable(int file, int number)
  {
    int rank = 0;
    check(nc_inq_varndims(file, number, &rank));
    dimensions.resize(rank);
    check(nc_inq_var(file, number, name.data(), &type, nullptr, dimensions.data(), &attributes));
  }

  Name name{};
  nc_type type = NC_NAT;
  std::vector<int> dimensions;
  int attributes = 0;
};

/// The library makes up zeros beyond the end of a file, but not beyond the end of memory.
void requireWhole(const char* path, int variables)
{
  const std::size_t bytes = std::filesystem::file_size(path);
  void* memory = mmap(nullptr, bytes, PROT_READ, MAP_PRIVATE, open(path, O_RDONLY), 0);
  int file = 0;
  if (memory == MAP_FAILED || nc_open_mem("memory", NC_NOWRITE, bytes, memory, &file) != NC_NOERR)
  {
    return; // The header is read in blocks of 4 KiB, so this also fails if few values follow it.
  }
  for (int number = 0; number < variables; ++number)
  {
    std::vector<std::size_t> last;
    for (const int dimension : Variable(file, number).dimensions)
    {
      check(nc_inq_dimlen(file, dimension, &last.emplace_back()));
      --last.back();
    }
    double room = 0;
    if (const int status = nc_get_var1(file, number, last.data(), &room); status > 0)
    {
      throw std::runtime_error("it is cut short");
    }
  }
}

void copyWithoutValues(int source, int number, int target)
{
  const Variable variable(source, number);
  int copy = 0;
  check(nc_def_var(target, variable.name.data(), variable.type,
    static_cast<int>(variable.dimensions.size()), variable.dimensions.data(), &copy));
  for (int attribute = 0; attribute < variable.attributes; ++attribute)
  {
    Name name{};
    check(nc_inq_attname(source, number, attribute, name.data()));
    check(nc_copy_att(source, number, name.data(), target, copy));
  }
}

void copy(const char* sourcePath, const char* targetPath, bool isOutline)
{
  int source = 0;
  int dimensions = 0;
  int variables = 0;
  check(nc_open(sourcePath, NC_NOWRITE, &source));
  check(nc_inq(source, &dimensions, &variables, nullptr, nullptr));
  requireWhole(sourcePath, variables);

  int target = 0;
  check(nc_create(targetPath, NC_NETCDF4, &target));
  check(nc_set_fill(target, NC_NOFILL, nullptr));
  for (int dimension = 0; dimension < dimensions; ++dimension)
  {
    Name name{};
    std::size_t length = 0;
    check(nc_inq_dim(source, dimension, name.data(), &length));
    check(nc_def_dim(target, name.data(), length, nullptr));
  }
  for (int number = 0; number < variables; ++number)
  {
    if (isOutline && Variable(source, number).dimensions.size() > 1)
    {
      copyWithoutValues(source, number, target);
    }
    else
    {
      check(nc_copy_var(source, number, target));
    }
  }
  check(nc_close(target));
}

} // namespace

int main(int count, char** arguments)
{
  try
  {
    if (count < 3)
    {
      throw std::runtime_error("volumekernels-archive runs this program by itself");
    }
    copy(arguments[1], arguments[2], count > 3);
    return 0;
  }
  catch (const std::exception& error)
  {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
