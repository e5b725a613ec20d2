// Chooses the datasets of a file that are read together.
#pragma once

#include "IO/H5Zfp/Catalog.h"
#include "IO/H5Zfp/Coordinates.h"

class vtkDataArraySelection;

namespace vkern::h5zfp
{

/// What the reader keeps of a file between its requests.
struct Contents
{
  explicit Contents(const std::string& file)
    : catalog(file)
  {
  }

  Catalog catalog;
  Coordinates coordinates;
};

struct Selection
{
  /// Adds the datasets that `arrays` does not list yet. It enables those that lie on the domain of
  /// the enabled ones, or else on that of the file's main volume. Throws InputError if the enabled
  /// datasets have no common domain, or if none of them can be read.
  Selection(Contents& contents, vtkDataArraySelection* arrays, const Settings& settings);

  std::vector<Field> fields; // those with ZFP first
  Domain domain;

  /// Says why the other enabled datasets cannot be read.
  std::vector<std::string> failures;
};

} // namespace vkern::h5zfp
