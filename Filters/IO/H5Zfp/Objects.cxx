#include "IO/H5Zfp/Objects.h"

#include "core/Collections.h"
#include "core/Error.h"

#include <cerrno>
#include <filesystem>
#include <fstream>
#include <set>

namespace vkern::h5zfp
{
namespace
{

constexpr const char* kNewerFormat = "it has a newer format than this ParaView's HDF5 ";

/// HDF5 tells its failures apart only by their words.
std::string explained(const std::string& failure)
{
  const auto says = [&](const std::string& words)
  { return failure.find(words) != std::string::npos; };
  if (says("already open for write") ||
    (says("unable to lock") && says("errno = " + std::to_string(EWOULDBLOCK) + ",")))
  {
    return "it is still being written. Open it once its writer has closed it, or run "
           "'h5clear -s' on it if that writer has died";
  }
  if (says("unable to lock"))
  {
    return failure + ". If its file system has no locks, set HDF5_USE_FILE_LOCKING=FALSE";
  }
  if (says("truncated file"))
  {
    return "it is cut short, or is still being written or copied: " + failure;
  }
  if (says("version") && (says("bad ") || says("wrong ") || says("out of bounds")))
  {
    return kNewerFormat + std::to_string(H5_VERS_MAJOR) + "." + std::to_string(H5_VERS_MINOR) +
      " can read, or is damaged: " + failure +
      ". Have it written without libver='latest', or use a newer ParaView";
  }
  return failure;
}

h5::Id checked(hid_t id, const std::string& action)
{
  try
  {
    return { id, action };
  }
  catch (const InputError& error)
  {
    throw InputError(explained(error.what()));
  }
}

struct Link
{
  std::string name;
  bool isExternal;
};

std::vector<Link> linksIn(hid_t group)
{
  std::vector<Link> links;
  const auto note = [](hid_t, const char* name, const H5L_info_t* link, void* found) -> herr_t
  {
    if (link->type != H5L_TYPE_SOFT)
    {
      static_cast<std::vector<Link>*>(found)->push_back({ name, link->type != H5L_TYPE_HARD });
    }
    return 0;
  };
  h5::check(
    H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, nullptr, note, &links), "listing a group");
  return links;
}

/// Returns words that name the file of an external link.
std::string targetOf(hid_t group, const std::string& name)
{
  H5L_info_t link{};
  H5Lget_info(group, name.c_str(), &link, H5P_DEFAULT);
  std::vector<char> value(link.u.val_size);
  unsigned flags = 0;
  const char* file = nullptr;
  const char* path = nullptr;
  const bool isKnown =
    H5Lget_val(group, name.c_str(), value.data(), value.size(), H5P_DEFAULT) >= 0 &&
    H5Lunpack_elink_val(value.data(), value.size(), &flags, &file, &path) >= 0;
  return isKnown ? std::string("it is a link to '") + path + "' in '" + file + "', and " : "";
}

void visitGroup(
  hid_t group, const std::string& path, const ObjectVisitor& visitor, std::set<std::string>& seen)
{
  if (!seen.insert(identityOf(group)).second)
  {
    return;
  }
  visitor.group(path, group);
  for (const auto& [name, isExternal] : linksIn(group))
  {
    const std::string own = path.empty() ? name : path + '/' + name;
    try
    {
      const h5::Id object = openObject(group, name);
      if (H5Iget_type(object) == H5I_GROUP)
      {
        visitGroup(object, own, visitor, seen);
      }
      else if (H5Iget_type(object) == H5I_DATASET)
      {
        visitor.dataset(own, object);
      }
    }
    catch (const InputError& error)
    {
      visitor.failure(own, (isExternal ? targetOf(group, name) : "") + error.what(), isExternal);
    }
  }
}

} // namespace

h5::Id openFile(const std::string& file)
{
  return checked(H5Fopen(file.c_str(), H5F_ACC_RDONLY, H5P_DEFAULT), "opening it as HDF5");
}

h5::Id openObject(hid_t from, const std::string& path)
{
  return checked(H5Oopen(from, path.c_str(), H5P_DEFAULT), "opening it");
}

h5::Id openObject(const Location& location)
{
  return openObject(openFile(location.file), location.path);
}

bool blamesFormat(const std::string& problem)
{
  return problem.find(kNewerFormat) != std::string::npos;
}

bool beginsAsHdf5(const std::string& file)
{
  const std::string signature = "\x89HDF\r\n\x1a\n";
  std::string start = signature;
  std::ifstream stream(file, std::ios::binary);
  stream.read(start.data(), static_cast<std::streamsize>(start.size()));
  return stream.is_open() && start == signature;
}

std::string fileNameOf(hid_t object)
{
  std::string name(h5::check(H5Fget_name(object, nullptr, 0), "finding its file"), '\0');
  H5Fget_name(object, name.data(), name.size() + 1);
  return name;
}

std::string identityOf(hid_t object)
{
#if H5_VERSION_GE(1, 12, 0)
  H5O_info2_t found{};
  h5::check(H5Oget_info3(object, &found, H5O_INFO_BASIC), "locating it");
  const auto& place = found.token;
#else
  H5O_info_t found{};
  h5::check(H5Oget_info2(object, &found, H5O_INFO_BASIC), "locating it");
  const auto& place = found.addr;
#endif
  // HDF5's own number for a linked file changes each time that the file is opened.
  std::error_code ignored;
  return std::string(reinterpret_cast<const char*>(&place), sizeof(place)) +
    std::filesystem::canonical(fileNameOf(object), ignored).string();
}

void visitObjects(hid_t file, const ObjectVisitor& visitor)
{
  std::set<std::string> seen;
  visitGroup(openObject(file, "/"), "", visitor, seen);
}

} // namespace vkern::h5zfp
