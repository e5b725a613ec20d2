// Opens and lists the objects of any HDF5 file, and says why if that fails.
#pragma once

#include "IO/Hdf5.h"

namespace vkern::h5zfp
{

/// The path may lead through links, also into other files.
struct Location
{
  std::string file;
  std::string path;
};

/// These throw InputError with the cause and a remedy.
h5::Id openFile(const std::string& file);
h5::Id openObject(hid_t from, const std::string& path);
h5::Id openObject(const Location& location);

/// Returns whether a failure of openObject() is one that a newer HDF5 might not have.
bool blamesFormat(const std::string& problem);

/// Returns whether the file has HDF5's signature, or as much of it as fits.
bool beginsAsHdf5(const std::string& file);

std::string fileNameOf(hid_t object);

/// Returns a text that is equal for all ways to one object.
std::string identityOf(hid_t object);

struct ObjectVisitor
{
  std::function<void(const std::string& path, hid_t object)> dataset;
  std::function<void(const std::string& path, hid_t object)> group;

  /// Is called for a link whose object cannot be opened or visited.
  std::function<void(const std::string& path, const std::string& problem, bool isExternal)> failure;
};

/// Follows hard and external links in the order of their names, and enters each group once. Soft
/// links only give further names. The paths have no leading slash.
void visitObjects(hid_t file, const ObjectVisitor& visitor);

} // namespace vkern::h5zfp
