// Lists the datasets of an HDF5, NetCDF-4 or NeXus file, and links them to their coordinates.
#pragma once

#include "IO/H5Zfp/Variable.h"

namespace vkern::h5zfp
{

class Catalog
{
public:
  /// A dataset of numbers with at least one axis, or an object that could not be opened.
  struct Entry
  {
    std::string name;
    const Variable* variable; // null if it could not be opened
    std::string problem{};
    bool isBrokenLink = false;
  };

  /// Returns whether ZFP is in a file, and it is no VTKHDF file. A dataset that is too new to be
  /// opened counts, as no other reader could open it either.
  static bool findsZfpIn(const std::string& file);

  explicit Catalog(std::string file);
  Catalog(const Catalog&) = delete;
  Catalog& operator=(const Catalog&) = delete;

  const std::vector<Entry>& entries() const { return entries_; }

  /// Returns the names of all datasets that are no coordinates, scalars and strings among them.
  std::vector<std::string> dataNames() const;

private:
  Variable& describe(hid_t dataset, const std::function<Location()>& locate);

  /// Returns the dataset at `path`, or null if there is none.
  Variable* find(hid_t root, const std::string& path);

  void linkScales(hid_t dataset, Variable& variable);
  void linkAuxiliaries(hid_t root, hid_t dataset, Variable& variable);
  void linkNexusAxes(hid_t root, const std::string& path);

  std::string file_;
  std::map<std::string, Variable> variables_; // by their identities
  std::vector<Entry> entries_;
};

} // namespace vkern::h5zfp
