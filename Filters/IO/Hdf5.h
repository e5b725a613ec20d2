// Wraps the few HDF5 calls that the readers and writers need. A failure becomes an InputError.
#pragma once

#include "core/ByteCursor.h"
#include "core/View.h"

#include <vtk_hdf5.h>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <tuple>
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

/// An attribute that is to be written: one number, a row of numbers or a string.
struct Attribute
{
  enum class Form : std::uint8_t
  {
    Number,
    Numbers,
    Text // has a fixed length, because HDF5 keeps other strings where no checksum covers them
  };

  template <class T>
  static Attribute of(std::string name, const std::vector<T>& values)
  {
    const auto* first = reinterpret_cast<const std::uint8_t*>(values.data());
    return { std::move(name), Form::Numbers, vkern::scalarTypeOf<T>(),
      { first, first + values.size() * sizeof(T) } };
  }

  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  static Attribute of(std::string name, T value)
  {
    return { std::move(name), Form::Number, vkern::scalarTypeOf<T>(),
      of("", std::vector{ value }).bytes };
  }

  static Attribute of(std::string name, const std::string& text)
  {
    return { std::move(name), Form::Text, ScalarType::UInt8, { text.begin(), text.end() } };
  }

  auto fields() { return std::tie(name, form, type, bytes); }

  std::string name;
  Form form = Form::Text;
  ScalarType type = ScalarType::UInt8;
  Bytes bytes;
};

/// A file, a group or a dataset. A node follows only hard links, and so never leaves its file.
class Node : public Id
{
public:
  using Id::Id;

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

  /// Returns the group of that name, which is made if there is none.
  Node addGroup(const std::string& name) const;

  /// Adds a hard link to what lies at `path` in this file.
  void addLink(const std::string& name, const std::string& path) const;
  void removeLink(const std::string& name) const;

  Index childCount() const;

  /// Returns the names in the order in which the children were made.
  std::vector<std::string> childNames() const;

  bool has(const char* attribute) const { return H5Aexists(*this, attribute) > 0; }

  /// Replaces any attribute of that name.
  void set(const Attribute& attribute) const;

  template <class T>
  void set(const char* attribute, const T& value) const
  {
    set(Attribute::of(attribute, value));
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

  std::string text(const char* attribute) const;

  [[noreturn]] void refuse(const std::string& fault) const;

  /// Takes over an identifier of something in the same file.
  Node relative(hid_t id, const std::string& action) const;

private:
  using Objects = std::map<std::type_index, std::shared_ptr<void>>;

  void read(const char* attribute, hid_t type, Index count,
    const std::function<void*(Index)>& roomFor) const;

  std::shared_ptr<Objects> ofFile_ = std::make_shared<Objects>();
};

/// Returns the properties for a new group or dataset, which keep its attributes under the checksum
/// of its header. Each attribute then holds at most 64 KiB.
Id creationProperties(hid_t kind);

/// Sizes and positions as HDF5 counts them, the slowest axis first.
using Dims = std::vector<hsize_t>;

Id newSpace(const Dims& dims, std::size_t unlimitedAxes = 0);

struct Layout
{
  bool operator==(const Layout& other) const
  {
    return std::tie(type, dims, chunk, filters, filterValues) ==
      std::tie(other.type, other.dims, other.chunk, other.filters, other.filterValues);
  }

  ScalarType type;
  Dims dims;
  Dims chunk; // empty if it is in one piece
  std::vector<H5Z_filter_t> filters{};
  std::vector<unsigned> filterValues{}; // of the first

  /// So many of a new dataset's first axes can grow. With two or more, HDF5 indexes the chunks with
  /// a B-tree, which takes no room for those that are never written.
  std::size_t unlimitedAxes = 0;
};

class Dataset : public Node
{
public:
  explicit Dataset(const Node& node);

  /// Shows one index on the first axis of `rows` as a dataset with the attributes of `node`.
  Dataset(const Node& node, const Dataset& rows, Index row);

  static Dataset create(const Node& parent, const std::string& name, const Layout& layout,
    const Id& properties = creationProperties(H5P_DATASET_CREATE));

  const Layout& layout() const { return layout_; }

  /// These return the dataset that has the values, and a position in it.
  hid_t values() const { return values_; }
  Dims positionOf(Dims position) const;

  /// Sets the length of the first axis, which must be unlimited.
  void resize(Index rows);

  /// These pass the values of a dataset with one axis through its filters.
  void write(Index first, const void* values, Index count) const;
  void readAll(void* values) const;

private:
  Dataset(const Node& node, Layout layout)
    : Node(node)
    , values_(node)
    , layout_(std::move(layout))
  {
  }

  Id values_;
  Dims row_; // has one entry or none
  Layout layout_;
};

} // namespace vkern::h5
