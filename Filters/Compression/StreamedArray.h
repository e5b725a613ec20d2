// One array of a grid that is streamed: its place in each sub-extent, and what becomes of it.
#pragma once

#include "Grid/Volume.h"
#include "zfp/SlabCompressor.h"

namespace vkern
{

/// All boxes of points are in the indices of the whole extent.
class StreamedArray
{
public:
  static constexpr const char* kUnequalArrays =
    "The source gives its sub-extents different arrays, and the volume is too large to be read at "
    "once. Each sub-extent must have the same arrays, in the same order.";

  /// Returns the point arrays, cell arrays and geometry of `output`, which is a copy of a
  /// sub-extent of `whole`. They are to hold `piece`, and are gathered in place unless compress()
  /// is called.
  static std::vector<StreamedArray> allOf(vtkDataSet* output, const Box& whole, const Box& piece);

  vtkAbstractArray* array() const { return array_; }

  /// Returns how many values the array has for the points `real`, without those that the next
  /// rank shares.
  Index valuesOwnedIn(const Box& real) const;

  /// Has the array compressed, and the values of `real` counted in the result.
  void compress(const Box& real, const Request& request, Backend backend);

  /// Returns the memory that a gathered array takes, and otherwise zero.
  double plainBytes() const;
  Index storedBytes() const { return compressor_ ? compressor_->storedBytes() : 0; }

  /// These work as in SlabCompressor. `data` must have the points from pointsFor().
  int passesLeft() const;
  Box pointsFor(const Box& slab) const;
  void add(const Box& slab, vtkDataSet* data);
  void endPass(const Ranks& ranks);
  const CompressedPiece& result() const { return compressor_->result(); }

private:
  /// The first three are the coordinates of a rectilinear grid.
  enum class Kind : std::uint8_t
  {
    X,
    Y,
    Z,
    Positions,
    PointData,
    CellData
  };

  StreamedArray(
    vtkDataSet* output, Kind kind, std::size_t place, const Box& whole, const Box& piece);

  static std::vector<vtkAbstractArray*> arraysOf(vtkDataSet* grid, Kind kind);

  /// These return boxes of the array's entries, counted from its first one.
  Box entriesOf(const Box& points) const;
  Box entriesStartingIn(const Box& points) const;
  Box entriesOwnedIn(const Box& real) const;

  Kind kind_;
  std::size_t place_; // among the arrays of its kind
  Box whole_;
  Box piece_;
  vtkSmartPointer<vtkAbstractArray> array_;
  std::unique_ptr<zfp::SlabCompressor> compressor_;
  bool isGathered_ = false;
};

} // namespace vkern
