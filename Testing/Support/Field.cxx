#include "Support/Field.h"

#include "exec/TileLoop.h"

#include <cmath>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>

namespace vkern::testing
{
namespace
{

/// Uniform in [-1, 1), and a pure function, so that threads can fill a field in any order.
double noise(std::uint64_t seed, Index index)
{
  std::uint64_t bits = (seed + 1) * 0xd1342543de82ef95 + index * 0x9e3779b97f4a7c15;
  for (int round = 0; round < 2; ++round)
  {
    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
  }
  return static_cast<double>(bits >> 11) * 0x1p-52 - 1;
}

/// Calls `visitor` with every position and its place, on all cores.
template <class Visitor>
void forEachPosition(const Index3& size, Visitor visitor)
{
  const Tiling tiles(size, 1, Index{ 1 } << 18);
  forEachTile(Backend::Cpu, tiles.count(), {},
    [&](Index tile, Stage& /*stage*/)
    {
      const auto [origin, length] = tiles[tile];
      Index place = flatten(origin, size);
      for (Index z = origin[2]; z < origin[2] + length[2]; ++z)
      {
        for (Index y = origin[1]; y < origin[1] + length[1]; ++y)
        {
          for (Index x = origin[0]; x < origin[0] + length[0]; ++x)
          {
            visitor(Index3{ x, y, z }, place++);
          }
        }
      }
    });
}

/// Noise, on top of the same at half the resolution. Amplitudes grow as the cube root of scale.
class Octaves
{
public:
  Octaves(const Index3& size, std::uint64_t seed)
    : seed_(seed)
    , coarseSize_{ size[0] / 2 + 1, size[1] / 2 + 1, size[2] / 2 + 1 }
    , coarse_(product(coarseSize_))
  {
    if (coarseSize_ != size)
    {
      const Octaves coarser(coarseSize_, seed + 1);
      growth_ = coarser.growth_ * std::cbrt(2.0);
      forEachPosition(coarseSize_, [&](const Index3& at, Index place)
        { coarse_[place] = static_cast<float>(coarser(at, place)); });
    }
  }

  double operator()(const Index3& at, Index place) const
  {
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner)
    {
      sum += coarse_[flatten(
        { (at[0] + corner % 2) / 2, (at[1] + corner / 2 % 2) / 2, (at[2] + corner / 4) / 2 },
        coarseSize_)];
    }
    return sum / 8 + noise(seed_, place) / growth_;
  }

private:
  std::uint64_t seed_;
  Index3 coarseSize_;
  std::vector<float> coarse_;
  double growth_ = 1;
};

double wave(const Index3& at, double phase)
{
  const auto [x, y, z] = at;
  return std::sin(0.031 * static_cast<double>(x) + phase) *
    std::cos(0.023 * static_cast<double>(y) - 0.017 * static_cast<double>(z) + 2 * phase);
}

double valueAt(Pattern pattern, std::uint64_t seed, const Index3& at, Index place)
{
  const double phase = 3 * noise(seed, -1);
  switch (pattern)
  {
    case Pattern::Smooth:
      return wave(at, phase);
    case Pattern::MostlyZero:
      return wave(at, phase) > 0.8 ? noise(seed, place) : 0;
    case Pattern::Spiky:
      return noise(seed, place) * std::pow(10.0, 10 * noise(seed + 1, place) - 10);
    case Pattern::Steps:
      return std::round(3 * wave(at, phase)) * 0.3;
    default:
      return noise(seed, place);
  }
}

template <class Value>
void readValues(std::istream& file, const Field& field)
{
  std::vector<Value> values(field.count());
  file.read(reinterpret_cast<char*>(values.data()), field.count() * Index{ sizeof(Value) });
  visit(field.shape.type, [&](auto zero)
    { std::copy(values.begin(), values.end(), static_cast<decltype(zero)*>(field.memory.get())); });
}

} // namespace

double Field::value(Index index) const
{
  return visit(shape.type, [&](auto zero)
    { return static_cast<double>(static_cast<decltype(zero)*>(memory.get())[index]); });
}

void Field::set(Index index, double value) const
{
  visit(shape.type, [&](auto zero)
    { static_cast<decltype(zero)*>(memory.get())[index] = static_cast<decltype(zero)>(value); });
}

bool Field::hasSameBits(const Field& other) const
{
  return shape.bytes() == other.shape.bytes() &&
    std::memcmp(memory.get(), other.memory.get(), shape.bytes()) == 0;
}

Field generate(const Shape& shape, Pattern pattern, std::uint64_t seed)
{
  Field field(shape);
  const int integerBits =
    8 * static_cast<int>(sizeOf(shape.type)) - (pattern == Pattern::Turbulent ? 5 : 2);
  const double scale = isFloating(shape.type) ? 1 : std::ldexp(1, integerBits);
  const bool isUnsigned =
    visit(shape.type, [](auto zero) { return std::is_unsigned_v<decltype(zero)>; });
  const double offset =
    isUnsigned ? std::ldexp(1, 8 * static_cast<int>(sizeOf(shape.type)) - 1) : 0;
  for (int component = 0; component < shape.components; ++component, seed += 100)
  {
    const Octaves octaves(pattern == Pattern::Turbulent ? shape.size : Index3{ 1, 1, 1 }, seed);
    forEachPosition(shape.size,
      [&](const Index3& at, Index place)
      {
        const double value =
          pattern == Pattern::Turbulent ? octaves(at, place) : valueAt(pattern, seed, at, place);
        field.set(place * shape.components + component, offset + scale * value);
      });
  }
  return field;
}

Field readNrrd(const std::filesystem::path& header)
{
  std::ifstream text(header);
  std::map<std::string, std::string> entries;
  for (std::string line; std::getline(text, line);)
  {
    if (const std::size_t colon = line.find(": "); colon != std::string::npos)
    {
      entries[line.substr(0, colon)] = line.substr(colon + 2);
    }
  }
  const std::map<std::string, std::pair<ScalarType, decltype(&readValues<float>)>> kinds{
    { "short", { ScalarType::Int32, readValues<std::int16_t> } },
    { "float", { ScalarType::Float32, readValues<float> } },
    { "double", { ScalarType::Float64, readValues<double> } }
  };
  const auto kind = kinds.find(entries["type"]);
  Index3 size{};
  if (kind == kinds.end() || entries["encoding"] != "raw" || entries["endian"] != "little" ||
    !(std::istringstream(entries["sizes"]) >> size[0] >> size[1] >> size[2]))
  {
    throw std::runtime_error(
      header.string() + " is no raw little-endian 3D volume of short, float or double");
  }
  Field field({ kind->second.first, size });
  std::ifstream data(header.parent_path() / entries["data file"], std::ios::binary);
  kind->second.second(data, field);
  if (!data)
  {
    throw std::runtime_error("the data file of " + header.string() + " is missing or short");
  }
  return field;
}

} // namespace vkern::testing
