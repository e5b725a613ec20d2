#include "IO/Vdb/VdbFile.h"

#include "core/Error.h"
#include "sparse/Column.h"

#include <nanovdb/util/IO.h>
#include <nanovdb/util/OpenToNanoVDB.h>
#include <openvdb/io/Archive.h>
#include <openvdb/openvdb.h>

namespace vkern
{
namespace
{

/// io::File would not notice a full disk, and io::Stream leaves out the table of its grids.
struct SeekableArchive : openvdb::io::Archive
{
  void writeTo(std::ostream& file, const openvdb::GridCPtrVec& grids) const
  {
    Archive::write(file, grids, true);
  }
};

/// Gives the value that a tuple has in a grid, from its component on.
template <class Value>
using Reader = Value (*)(const std::byte* tuple, int component);

template <class Value, class T>
Value valueOf(const std::byte* tuple, int component)
{
  const T* values = reinterpret_cast<const T*>(tuple) + component;
  if constexpr (std::is_arithmetic_v<Value>)
  {
    if (std::is_unsigned_v<T> && static_cast<Value>(*values) < 0)
    {
      throw InputError(
        "VDB holds no integers beyond 2^63. Convert the array to double, or leave it out");
    }
    return static_cast<Value>(*values); // NOLINT(bugprone-signed-char-misuse)
  }
  else
  {
    return { values[0], values[1], values[2] };
  }
}

class Exporter
{
public:
  Exporter(bool isNano, std::ostream& file)
    : isNano_(isNano)
    , file_(file)
  {
  }

  void add(const VdbVolume& volume, std::size_t channel)
  {
    const sparse::Format& format = volume.map.channels[channel].format;
    if (format.type == ScalarType::Float32 && format.components == 3)
    {
      add<openvdb::Vec3SGrid>(volume, channel, 0, format.name, valueOf<openvdb::Vec3s, float>);
      return;
    }
    for (int component = 0; component < format.components; ++component)
    {
      const std::string name =
        format.name + (format.components > 1 ? "_" + std::to_string(component) : "");
      visit(format.type,
        [&](auto zero)
        {
          using T = decltype(zero);
          using Value = std::conditional_t<std::is_floating_point_v<T>, T,
            std::conditional_t<(std::numeric_limits<T>::digits < 32), std::int32_t, std::int64_t>>;
          add<typename openvdb::FloatGrid::ValueConverter<Value>::Type>(
            volume, channel, component, name, valueOf<Value, T>);
        });
    }
  }

  void finish() const
  {
    if (!isNano_)
    {
      SeekableArchive().writeTo(file_, grids_);
    }
  }

private:
  template <class Grid>
  void add(const VdbVolume& volume, std::size_t channel, int component, const std::string& name,
    Reader<typename Grid::ValueType> read)
  {
    const sparse::Format& format = volume.map.channels[channel].format;
    const auto isMissing = [&](const std::byte* tuple)
    {
      sparse::Column values;
      values.data = const_cast<std::byte*>(tuple);
      values.stride = 1;
      values.type = format.type;
      bool isAny = false;
      for (int next = 0; next < openvdb::VecTraits<typename Grid::ValueType>::Size; ++next)
      {
        isAny |= format.isMissing(values.read<double>(component + next));
      }
      return isAny;
    };
    const sparse::Tuple zero(format.background.size());
    const typename Grid::Ptr grid = Grid::create(
      read((isMissing(format.background.data()) ? zero : format.background).data(), component));
    grid->setName(name);
    openvdb::Mat4d matrix = openvdb::Mat4d::identity(); // takes row vectors
    for (int entry = 0; entry < 12; ++entry)
    {
      matrix(entry % 4, entry / 4) = volume.toWorld[entry / 4][entry % 4];
    }
    grid->setTransform(openvdb::math::Transform::createLinearTransform(matrix));

    auto accessor = grid->getAccessor();
    const Index tupleBytes = format.shapeOf(1).bytes();
    const sparse::TopologyView topology = volume.map.topology.view();
    const std::byte* tuples = volume.map.channels[channel].values.data();
    for (Index block = 0; block < topology.blocks; ++block)
    {
      topology.forEachVoxel(block,
        [&](const Index3& voxel, Index place)
        {
          if (isMissing(tuples + place * tupleBytes))
          {
            return;
          }
          accessor.setValue(openvdb::Coord(static_cast<int>(voxel[0]), static_cast<int>(voxel[1]),
                              static_cast<int>(voxel[2])),
            read(tuples + place * tupleBytes, component));
        });
    }
    if (isNano_)
    {
      nanovdb::io::writeGrid(file_, nanovdb::openToNanoVDB(*grid), nanovdb::io::Codec::NONE);
    }
    else
    {
      grids_.push_back(grid);
    }
  }

  bool isNano_;
  std::ostream& file_;
  openvdb::GridCPtrVec grids_;
};

} // namespace

void writeVdb(const std::vector<VdbVolume>& volumes, bool isNano, std::ostream& file)
{
  openvdb::initialize();
  Exporter exporter(isNano, file);
  for (const VdbVolume& volume : volumes)
  {
    for (std::size_t channel = 0; channel < volume.map.channels.size(); ++channel)
    {
      exporter.add(volume, channel);
    }
  }
  exporter.finish();
}

} // namespace vkern
