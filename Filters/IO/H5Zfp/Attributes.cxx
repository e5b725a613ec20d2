#include "IO/H5Zfp/Attributes.h"

#include "core/Collections.h"

#include <sstream>

namespace vkern::h5zfp
{
namespace
{

/// The values of an attribute or of a dataset.
class Values
{
public:
  Values(hid_t object, const char* name)
    : action_(std::string("reading its ") + name)
    , holder_(H5Aopen(object, name, H5P_DEFAULT), action_)
    , type_(H5Aget_type(holder_), action_)
    , space_(H5Aget_space(holder_), action_)
  {
  }

  explicit Values(hid_t dataset)
    : action_("reading labels")
    , holder_(H5Oopen(dataset, ".", H5P_DEFAULT), action_)
    , type_(H5Dget_type(holder_), action_)
    , space_(H5Dget_space(holder_), action_)
  {
  }

  hid_t type() const { return type_; }

  /// Each value takes `width` items.
  template <class Item>
  std::vector<Item> read(hid_t type, std::size_t width = 1) const
  {
    std::vector<Item> items(h5::check(H5Sget_simple_extent_npoints(space_), action_) * width);
    if (void* room = static_cast<void*>(items.data()); !items.empty())
    {
      h5::check(H5Iget_type(holder_) == H5I_ATTR
          ? H5Aread(holder_, type, room)
          : H5Dread(holder_, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, room),
        action_);
    }
    return items;
  }

  std::vector<std::string> texts() const
  {
    if (H5Tget_class(type_) != H5T_STRING)
    {
      return {};
    }
    if (H5Tis_variable_str(type_) > 0)
    {
      return mapped(read<char*>(type_),
        [](char* held)
        {
          std::string text = held ? held : "";
          H5free_memory(held);
          return text;
        });
    }
    const std::size_t width = std::max<std::size_t>(H5Tget_size(type_), 1);
    const std::vector<char> all = read<char>(type_, width);
    return generated(all.size() / width,
      [&](std::size_t number)
      {
        const char* first = &all[number * width];
        std::string text(first, std::find(first, first + width, '\0'));
        return text.erase(text.find_last_not_of(' ') + 1); // Fortran pads with spaces.
      });
  }

private:
  std::string action_;
  h5::Id holder_;
  h5::Id type_;
  h5::Id space_;
};

} // namespace

std::optional<ScalarType> numberTypeOf(hid_t type)
{
  const std::size_t bytes = H5Tget_size(type);
  switch (H5Tget_class(type))
  {
    case H5T_FLOAT:
      return bytes <= 4 ? ScalarType::Float32 : ScalarType::Float64;
    case H5T_ENUM: // as h5py stores a mask of booleans
      return numberTypeOf(h5::Id(H5Tget_super(type), "reading a type"));
    case H5T_INTEGER:
    {
      using Type = ScalarType;
      const bool isSigned = H5Tget_sign(type) != H5T_SGN_NONE;
      return bytes == 1 ? (isSigned ? Type::Int8 : Type::UInt8)
        : bytes == 2    ? (isSigned ? Type::Int16 : Type::UInt16)
        : bytes <= 4    ? (isSigned ? Type::Int32 : Type::UInt32)
                        : (isSigned ? Type::Int64 : Type::UInt64);
    }
    default:
      return std::nullopt;
  }
}

bool hasAttribute(hid_t object, const char* name)
{
  return h5::check(H5Aexists(object, name), std::string("looking for its ") + name) > 0;
}

Numbers numbersOf(hid_t object, const char* name)
{
  if (!hasAttribute(object, name))
  {
    return {};
  }
  const Values attribute(object, name);
  if (const std::optional<ScalarType> type = numberTypeOf(attribute.type()))
  {
    return { attribute.read<double>(H5T_NATIVE_DOUBLE), *type };
  }
  Numbers numbers;
  for (const std::string& text : attribute.texts())
  {
    std::istringstream stream(text);
    stream.imbue(std::locale::classic());
    if (double number = 0; stream >> number)
    {
      numbers.values.push_back(number);
    }
  }
  return numbers;
}

std::vector<std::string> textsOf(hid_t object, const char* name)
{
  return hasAttribute(object, name) ? Values(object, name).texts() : std::vector<std::string>();
}

std::string textOf(hid_t object, const char* name)
{
  const std::vector<std::string> texts = textsOf(object, name);
  return texts.empty() ? "" : texts.front();
}

std::vector<std::string> wordsOf(hid_t object, const char* name, const char* separators)
{
  std::vector<std::string> words;
  for (const std::string& text : textsOf(object, name))
  {
    for (std::size_t end = 0, first = 0;
      (first = text.find_first_not_of(separators, end)) != std::string::npos;)
    {
      end = text.find_first_of(separators, first);
      words.push_back(text.substr(first, end - first));
    }
  }
  return words;
}

std::string inLowerCase(std::string text)
{
  std::transform(text.begin(), text.end(), text.begin(),
    [](char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; });
  return text;
}

std::vector<std::string> textsIn(hid_t dataset)
{
  return Values(dataset).texts();
}

std::vector<std::optional<h5::Id>> dimensionScalesOf(hid_t dataset)
{
  // ParaView need not have HDF5's high-level library, whose H5DS functions read this attribute.
  constexpr const char* kList = "DIMENSION_LIST";
  if (!hasAttribute(dataset, kList))
  {
    return {};
  }
  const h5::Id listType(H5Tvlen_create(H5T_STD_REF_OBJ), "making a type");
  return mapped(Values(dataset, kList).read<hvl_t>(listType),
    [&](const hvl_t& list) -> std::optional<h5::Id>
    {
      const std::unique_ptr<void, herr_t (*)(void*)> references(list.p, H5free_memory);
      if (list.len == 0)
      {
        return std::nullopt;
      }
      return h5::Id(
        H5Rdereference2(dataset, H5P_DEFAULT, H5R_OBJECT, list.p), "opening a dimension scale");
    });
}

} // namespace vkern::h5zfp
