#include "IO/Hdf5.h"

#include "core/Error.h"
#include "hdf5/FilterClass.h"

namespace vkern::h5
{
namespace
{

constexpr std::size_t kMaxFilterValues = 16;

/// The deepest entry says most.
std::string lastReason()
{
  std::string reason;
  H5Ewalk2(
    H5E_DEFAULT, H5E_WALK_UPWARD,
    [](unsigned depth, const H5E_error2_t* error, void* found) -> herr_t
    {
      if (depth == 0 && error->desc)
      {
        *static_cast<std::string*>(found) = error->desc;
      }
      return 0;
    },
    &reason);
  return reason;
}

Id textType(std::size_t bytes)
{
  const Id type(H5Tcopy(H5T_C_S1), "making a type");
  H5Tset_size(type, std::max<std::size_t>(bytes, 1));
  H5Tset_strpad(type, H5T_STR_NULLPAD);
  return type;
}

Id linkProperties()
{
  const Id properties(H5Pcreate(H5P_LINK_CREATE), "making properties");
  H5Pset_char_encoding(properties, H5T_CSET_UTF8);
  return properties;
}

H5Z_class2_t ownFilterClass()
{
  const hdf5::FilterClass& own = hdf5::filterClassOf(hdf5::kOwnFilter);
  // HDF5 creates no dataset for a filter that only decodes.
  return { H5Z_CLASS_T_VERS, own.id, 1, 1, own.name, nullptr, nullptr, own.filter };
}

/// A new dataset takes the name of its filter from here. The filter stays registered, because
/// H5Zunregister() flushes every open file, and a simulation's ranks would have to do so together.
void registerOwnFilter()
{
  const H5Z_class2_t own = ownFilterClass();
  check(H5Zregister(&own), "registering a filter");
}

/// HDF5 lets a registered filter rewrite the values of each new dataset, and the filter may misread
/// the finished values that it gets here. It cannot be unregistered and put back. So a dataset is
/// created with a stand-in, which puts `filter` in its own place when HDF5 has done asking.
H5Z_filter_t standInFor(H5Z_filter_t filter)
{
  static H5Z_filter_t actual = 0; // set_local() takes no context
  actual = filter;
  H5Z_class2_t standIn = ownFilterClass();
  standIn.id = H5Z_FILTER_MAX; // a private number
  standIn.set_local = [](hid_t properties, hid_t /*type*/, hid_t /*space*/) -> herr_t
  {
    unsigned values[kMaxFilterValues] = {};
    std::size_t count = std::size(values);
    return H5Pget_filter2(properties, 0, nullptr, &count, values, 0, nullptr, nullptr) < 0 ||
        H5Premove_filter(properties, H5Z_FILTER_ALL) < 0
      ? -1
      : H5Pset_filter(properties, actual, H5Z_FLAG_OPTIONAL, count, values);
  };
  check(H5Zregister(&standIn), "registering a filter");
  return standIn.id;
}

Layout layoutOf(const Node& node)
{
  if (node.isGroup())
  {
    node.refuse("is no dataset");
  }
  const Id space(H5Dget_space(node), "reading a dataset's size");
  const Id properties(H5Dget_create_plist(node), "reading a dataset's layout");
  Layout layout{ scalarTypeOf(Id(H5Dget_type(node), "reading a dataset's type")),
    Dims(check(H5Sget_simple_extent_ndims(space), "reading a dataset's size")), {} };
  H5Sget_simple_extent_dims(space, layout.dims.data(), nullptr);
  if (H5Pget_layout(properties) == H5D_CHUNKED)
  {
    layout.chunk.resize(layout.dims.size());
    H5Pget_chunk(properties, static_cast<int>(layout.chunk.size()), layout.chunk.data());
  }
  else if (H5Pget_layout(properties) == H5D_VIRTUAL || H5Pget_external_count(properties) != 0)
  {
    node.refuse("lies in another file");
  }
  for (int filter = 0; filter < H5Pget_nfilters(properties); ++filter)
  {
    unsigned values[kMaxFilterValues] = {};
    std::size_t count = std::size(values);
    layout.filters.push_back(
      H5Pget_filter2(properties, filter, nullptr, &count, values, 0, nullptr, nullptr));
    if (filter == 0)
    {
      layout.filterValues.assign(values, values + std::min(count, std::size(values)));
    }
  }
  return layout;
}

} // namespace

Session::Session()
{
  H5Eget_auto2(H5E_DEFAULT, &print_, &printData_);
  H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr);
  H5PLget_loading_state(&plugins_);
  H5PLset_loading_state(0);
}

Session::~Session()
{
  H5PLset_loading_state(plugins_);
  H5Eset_auto2(H5E_DEFAULT, print_, printData_);
}

hid_t check(hid_t status, const std::string& action)
{
  if (status < 0)
  {
    throw InputError(action + " failed (" + lastReason() + ")");
  }
  return status;
}

Id::Id(hid_t id, const std::string& action)
  : id_(new hid_t(check(id, action)),
      [](const hid_t* held)
      {
        H5Idec_ref(*held);
        delete held;
      })
{
}

hid_t typeOf(ScalarType type)
{
  // In the order of ScalarType.
  const hid_t types[] = { H5T_STD_I32LE, H5T_STD_I64LE, H5T_IEEE_F32LE, H5T_IEEE_F64LE,
    H5T_STD_I8LE, H5T_STD_I16LE, H5T_STD_U8LE, H5T_STD_U16LE, H5T_STD_U32LE, H5T_STD_U64LE };
  return types[static_cast<int>(type)];
}

ScalarType scalarTypeOf(hid_t type)
{
  for (int known = 0; known <= static_cast<int>(ScalarType::UInt64); ++known)
  {
    if (H5Tequal(type, typeOf(static_cast<ScalarType>(known))) > 0)
    {
      return static_cast<ScalarType>(known);
    }
  }
  throw InputError("a dataset's type is no little-endian number");
}

Node Node::relative(hid_t id, const std::string& action) const
{
  Node node(id, action);
  node.ofFile_ = ofFile_;
  return node;
}

Node Node::root() const
{
  return relative(H5Oopen(*this, "/", H5P_DEFAULT), "opening the root");
}

std::string Node::path() const
{
  std::string name(std::max<ssize_t>(H5Iget_name(*this, nullptr, 0), 0), '\0');
  H5Iget_name(*this, name.data(), name.size() + 1);
  return name;
}

Index Node::fileBytes() const
{
  hsize_t bytes = 0;
  check(
    H5Fget_filesize(Id(H5Iget_file_id(*this), "finding the file"), &bytes), "measuring the file");
  return static_cast<Index>(bytes);
}

bool Node::hasChild(const std::string& name) const
{
  return check(H5Lexists(*this, name.c_str(), H5P_DEFAULT), "looking for '" + name + "'") > 0;
}

Node Node::child(const std::string& name) const
{
  H5L_info_t link{};
  check(H5Lget_info(*this, name.c_str(), &link, H5P_DEFAULT), "looking for '" + name + "'");
  if (link.type != H5L_TYPE_HARD)
  {
    refuse("has a link in the place of '" + name + "'");
  }
  return relative(H5Oopen(*this, name.c_str(), H5P_DEFAULT), "opening '" + name + "'");
}

Node Node::addGroup(const std::string& name) const
{
  if (hasChild(name))
  {
    return child(name);
  }
  return relative(H5Gcreate2(*this, name.c_str(), linkProperties(),
                    creationProperties(H5P_GROUP_CREATE), H5P_DEFAULT),
    "writing a group");
}

void Node::addLink(const std::string& name, const std::string& path) const
{
  check(H5Lcreate_hard(*this, path.c_str(), *this, name.c_str(), linkProperties(), H5P_DEFAULT),
    "writing a link");
}

void Node::removeLink(const std::string& name) const
{
  check(H5Ldelete(*this, name.c_str(), H5P_DEFAULT), "removing a link");
}

Index Node::childCount() const
{
  H5G_info_t found{};
  check(H5Gget_info(*this, &found), "listing '" + path() + "'");
  return static_cast<Index>(found.nlinks);
}

std::vector<std::string> Node::childNames() const
{
  std::vector<std::string> names;
  check(H5Literate(
          *this, H5_INDEX_CRT_ORDER, H5_ITER_INC, nullptr,
          [](hid_t, const char* name, const H5L_info_t*, void* found) -> herr_t
          {
            static_cast<std::vector<std::string>*>(found)->emplace_back(name);
            return 0;
          },
          &names),
    "listing '" + path() + "'");
  return names;
}

std::string Node::text(const char* attribute) const
{
  const Id opened(H5Aopen(*this, attribute, H5P_DEFAULT), std::string("reading ") + attribute);
  std::string found;
  const std::size_t bytes = H5Aget_storage_size(opened);
  read(attribute, textType(bytes), 1, [&](Index) { return found.resize(bytes + 1), found.data(); });
  return found.substr(0, found.find('\0'));
}

void Node::refuse(const std::string& fault) const
{
  throw InputError("'" + path() + "' " + fault);
}

void Node::set(const Attribute& attribute) const
{
  const auto& [name, form, scalarType, given] = attribute;
  const std::string action = "writing " + name;
  check(has(name.c_str()) ? H5Adelete(*this, name.c_str()) : 0, action);
  const Id type = form == Attribute::Form::Text ? textType(given.size())
                                                : Id(H5Tcopy(typeOf(scalarType)), action);
  const Id space = form == Attribute::Form::Numbers
    ? newSpace({ given.size() / static_cast<hsize_t>(sizeOf(scalarType)) })
    : Id(H5Screate(H5S_SCALAR), action);
  const Id made(H5Acreate2(*this, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT), action);
  const std::uint8_t nothing = 0;
  check(H5Awrite(made, type, given.empty() ? &nothing : given.data()), action);
}

void Node::read(
  const char* attribute, hid_t type, Index count, const std::function<void*(Index)>& roomFor) const
{
  const std::string action = std::string("reading ") + attribute;
  const Id opened(H5Aopen(*this, attribute, H5P_DEFAULT), action);
  const Index found = H5Sget_simple_extent_npoints(Id(H5Aget_space(opened), action));
  if (found < 0 || found > static_cast<Index>(H5Aget_storage_size(opened)) ||
    (count >= 0 && found != count))
  {
    refuse(std::string("has the wrong number of values in ") + attribute);
  }
  if (found > 0)
  {
    check(H5Aread(opened, type, roomFor(found)), action);
  }
}

Id creationProperties(hid_t kind)
{
  const Id properties(H5Pcreate(kind), "making properties");
  H5Pset_attr_phase_change(properties, UINT16_MAX, 0);
  H5Pset_obj_track_times(properties, false);
  if (kind != H5P_DATASET_CREATE)
  {
    H5Pset_link_creation_order(properties, H5P_CRT_ORDER_TRACKED | H5P_CRT_ORDER_INDEXED);
  }
  return properties;
}

Id newSpace(const Dims& dims, std::size_t unlimitedAxes)
{
  Dims limits = dims;
  std::fill_n(limits.begin(), std::min(unlimitedAxes, dims.size()), H5S_UNLIMITED);
  return { H5Screate_simple(static_cast<int>(dims.size()), dims.data(), limits.data()),
    "making a space" };
}

Dataset::Dataset(const Node& node)
  : Node(node)
  , values_(node)
  , layout_(layoutOf(node))
{
}

Dataset::Dataset(const Node& node, const Dataset& rows, Index row)
  : Node(node)
  , values_(rows)
  , row_{ static_cast<hsize_t>(row) }
  , layout_(rows.layout_)
{
  if (layout_.chunk.empty() || layout_.chunk.front() != 1 || row_.front() >= layout_.dims.front())
  {
    refuse("is no row of its dataset");
  }
  layout_.dims.erase(layout_.dims.begin());
  layout_.chunk.erase(layout_.chunk.begin());
}

Dataset Dataset::create(
  const Node& parent, const std::string& name, const Layout& layout, const Id& properties)
{
  if (!layout.chunk.empty())
  {
    check(H5Pset_chunk(properties, static_cast<int>(layout.chunk.size()), layout.chunk.data()),
      "laying out chunks");
  }
  for (const H5Z_filter_t filter : layout.filters)
  {
    const bool isZfp = filter == hdf5::kZfpFilter;
    if (filter == hdf5::kOwnFilter)
    {
      registerOwnFilter();
    }
    H5Pset_filter(properties, isZfp && H5Zfilter_avail(filter) > 0 ? standInFor(filter) : filter,
      isZfp ? H5Z_FLAG_OPTIONAL : H5Z_FLAG_MANDATORY, layout.filterValues.size(),
      layout.filterValues.data());
  }
  const Id space = newSpace(layout.dims, layout.unlimitedAxes);
  return { parent.relative(H5Dcreate2(parent, name.c_str(), typeOf(layout.type), space,
                             linkProperties(), properties, H5P_DEFAULT),
             "writing a dataset"),
    layout };
}

Dims Dataset::positionOf(Dims position) const
{
  position.insert(position.begin(), row_.begin(), row_.end());
  return position;
}

void Dataset::resize(Index rows)
{
  layout_.dims.front() = rows;
  check(H5Dset_extent(*this, layout_.dims.data()), "extending '" + path() + "'");
}

void Dataset::write(Index first, const void* values, Index count) const
{
  const Id space = newSpace(layout_.dims);
  const auto start = static_cast<hsize_t>(first);
  const auto length = static_cast<hsize_t>(count);
  check(H5Sselect_hyperslab(space, H5S_SELECT_SET, &start, nullptr, &length, nullptr),
    "choosing values");
  check(H5Dwrite(*this, typeOf(layout_.type), newSpace({ length }), space, H5P_DEFAULT, values),
    "writing");
}

void Dataset::readAll(void* values) const
{
  check(H5Dread(*this, typeOf(layout_.type), H5S_ALL, H5S_ALL, H5P_DEFAULT, values),
    "reading '" + path() + "'");
}

} // namespace vkern::h5
