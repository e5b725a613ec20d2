// Wraps the few HDF5 calls that the readers and writers need. A failure becomes an InputError.
#pragma once

#include "core/View.h"

#include <vtk_hdf5.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <typeindex>
#include <vector>

namespace vkern::h5
{

/// While a Session lives, HDF5 neither prints errors nor loads filter plugins.
class Session
{
public:
  Session();
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

private:
  H5E_auto2_t print_ = nullptr;
  void* printData_ = nullptr;
  unsigned plugins_ = 0;
};

/// Throws with HDF5's own reason if `status` is negative, and else returns `status`.
hid_t check(hid_t status, const std::string& action);

/// Owns any HDF5 identifier. Copies share the identifier.
class Id
{
public:
  Id(hid_t id, const std::string& action);
  operator hid_t() const { return *id_; }

private:
  std::shared_ptr<hid_t> id_;
};

/// Returns HDF5's little-endian type for `type`.
hid_t typeOf(ScalarType type);

/// Throws unless `type` is a little-endian number.
ScalarType scalarTypeOf(hid_t type);

/// A file, a group or a dataset. A node follows only hard links, and so never leaves its file.
class Node : public Id
{
public:
  using Id::Id;

  static Node openFile(const std::string& path);

  Node root() const;

  /// Returns the one object of this type that all nodes of an open file share. It must hold no
  /// node.
  template <class T>
  T& ofFile() const
  {
    std::shared_ptr<void>& object = (*ofFile_)[typeid(T)];
    object = object ? object : std::make_shared<T>();
    return *static_cast<T*>(object.get());
  }

  std::string path() const;
  bool isGroup() const { return H5Iget_type(*this) != H5I_DATASET; }
  Index fileBytes() const;

  bool hasChild(const std::string& name) const;
  Node child(const std::string& name) const;

  /// Adds a group, or returns the group that an earlier rank has written. Likewise, attributes keep
  /// their first values.
  Node addGroup(const std::string& name) const;

  Index childCount() const;

  /// Returns the names in the order in which the children were made.
  std::vector<std::string> childNames() const;

  bool has(const char* attribute) const { return H5Aexists(*this, attribute) > 0; }
  void remove(const char* attribute) const
  {
    check(has(attribute) ? H5Adelete(*this, attribute) : 0, "writing");
  }

  template <class T>
  void set(const char* attribute, const std::vector<T>& values) const
  {
    write(attribute, typeOf(vkern::scalarTypeOf<T>()), values.data(),
      static_cast<Index>(values.size()));
  }

  template <class T>
  void setOne(const char* attribute, T value) const
  {
    write(attribute, typeOf(vkern::scalarTypeOf<T>()), &value, kScalar);
  }

  /// If `count` is given, throws unless the attribute has that many values.
  template <class T>
  std::vector<T> get(const char* attribute, Index count = -1) const
  {
    std::vector<T> values;
    read(attribute, typeOf(vkern::scalarTypeOf<T>()), count,
      [&](Index found) { return values.resize(found), values.data(); });
    return values;
  }

  template <class T>
  T getOne(const char* attribute) const
  {
    return get<T>(attribute, 1).front();
  }

  /// Strings have fixed lengths, because HDF5 keeps other strings where no checksum covers them.
  void setText(const char* attribute, const std::string& text) const;
  std::string text(const char* attribute) const;

  [[noreturn]] void refuse(const std::string& fault) const;

  /// Takes over an identifier of something in the same file.
  Node relative(hid_t id, const std::string& action) const;

private:
  using Objects = std::map<std::type_index, std::shared_ptr<void>>;

  static constexpr Index kScalar = -1;

  void write(const char* attribute, hid_t type, const void* values, Index count) const;
  void read(const char* attribute, hid_t type, Index count,
    const std::function<void*(Index)>& roomFor) const;

  std::shared_ptr<Objects> ofFile_ = std::make_shared<Objects>();
};

/// Returns the properties for a new group or dataset, which keep its attributes under the checksum
/// of its header. Each attribute then holds at most 64 KiB.
Id creationProperties(hid_t kind);

/// Sizes and positions as HDF5 counts them, the slowest axis first.
using Dims = std::vector<hsize_t>;

struct Layout
{
  ScalarType type;
  Dims dims;
  Dims chunk; // empty if it is in one piece
  std::vector<H5Z_filter_t> filters{};
  std::vector<unsigned> filterValues{}; // of the first

  /// If this is set for a new dataset, its filter is mandatory, and the file keeps the name for
  /// HDF5's message that the filter is missing.
  const char* ownFilterName = nullptr;

  /// Gives a new dataset an index that takes no room for chunks that are never written.
  bool hasFewChunks = false;
};

class Dataset : public Node
{
public:
  explicit Dataset(const Node& node);
  static Dataset create(const Node& parent, const std::string& name, const Layout& layout);

  const Layout& layout() const { return layout_; }

  /// Chunks are written and read without HDF5's filters. A chunk that was never written has no
  /// bytes.
  void writeChunk(const Dims& corner, const void* bytes, Index count) const;
  Index chunkBytes(const Dims& corner) const;

  /// Is faster than chunkBytes() for a chunk that is absent, but takes a failure for absence.
  bool hasChunk(const Dims& corner) const;

  /// Returns whether the filters were applied.
  bool readChunk(const Dims& corner, void* bytes) const;

  /// Writes part of a contiguous dataset of bytes.
  void writeBytes(Index first, const void* bytes, Index count) const;

private:
  Layout layout_;
};

} // namespace vkern::h5
