// Defines a block-sparse grid: several arrays on one topology, on the host or the device.
#pragma once

#include "sparse/Topology.h"

#include <string>
#include <tuple>

namespace vkern::sparse
{

/// A tuple holds the bytes of one value for each component.
using Tuple = std::vector<std::byte>;

/// Returns a tuple with `value` in every component. An integer type must be able to hold the value.
Tuple tupleOf(double value, ScalarType type, int components);

/// Holds what all voxels of an array have in common.
struct Format
{
  std::string name;
  ScalarType type = ScalarType::Float32;
  int components = 1;

  /// An inactive voxel reads as the background.
  Tuple background = {};

  /// Fill values, like NaN, are skipped where values are combined.
  std::vector<double> fills = {};

  Shape shapeOf(Index voxels) const { return { type, { voxels, 1, 1 }, components }; }
  Components backgroundViews() const;

  /// Tells whether the value is NaN or one of `fills`.
  bool isMissing(double value) const;

  auto fields() { return std::tie(name, type, components, background, fills); }
};

/// These tell whether all components of the background are zero, or are missing.
bool hasZeroBackground(const Format& format);
bool hasMissingBackground(const Format& format);

/// A channel is one array of a map.
struct Channel
{
  Format format;

  /// Holds the tuples of the active voxels, in the order of their places.
  Storage<std::byte> values;

  /// Returns a channel with uninitialised room for the values.
  static Channel allocate(Format format, Space space, Index voxels);
  Components views() const;
};

/// Reads one component at any voxel, from host or device code, wherever its map lies.
template <class T>
struct Lookup
{
  TopologyView topology;
  const T* values;
  int stride;
  T background;

  VKERN_HOST_DEVICE T operator()(const Index3& voxel) const
  {
    const Index place = topology.placeOf(voxel);
    return place == kAbsent ? background : values[place * stride];
  }
};

/// A map never changes once it is made, and its copies share their memory. MapOperations.h makes
/// new maps.
struct BlockMap
{
  Topology topology;
  std::vector<Channel> channels = {};

  Space space() const { return topology.space(); }
  Index bytes() const;
  BlockMap in(Space other) const;

  /// Returns the channel of that name, or null.
  const Channel* find(const std::string& name) const;

  /// T must be the channel's type.
  template <class T>
  Lookup<T> lookup(int channel, int component = 0) const
  {
    const auto& [format, values] = channels[channel];
    return { topology.view(), reinterpret_cast<const T*>(values.data()) + component,
      format.components, reinterpret_cast<const T*>(format.background.data())[component] };
  }
};

} // namespace vkern::sparse
