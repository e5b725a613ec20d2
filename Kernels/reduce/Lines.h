// Describes one tile of a projection or a scan, as its kernels take it.
#pragma once

#include "reduce/Operand.h"

namespace vkern::reduce
{

enum class Operation : std::uint8_t
{
  Sum,
  Mean,
  Integral,
  Min,
  Max,
  ArgMin,
  ArgMax,
  Any,
  All,
  Product,
  SumProduct
};

/// No projection or scan has a larger state for one line. The states of a tile are padded to a
/// multiple of kStateGrain lines.
inline constexpr Index kMaxStateBytes = 24;
inline constexpr Index kStateGrain = 8;
inline constexpr int kStateWords = kMaxStateBytes / 8;

/// The lines run along the first axis of every view, and are numbered along the other two.
struct Lines
{
  Operation operation;
  Operand operand{};
  Operand factors{}; // of Sum Product
  Weights lengths{};
  Weights passed{};
  Bounds range{};       // of Any and All. For Min and Max in a scan, that of the array's type
  Index firstPlace = 0; // of the tile, on the whole lines
  Index firstIndex = 0; // what ArgMin and ArgMax call the first place of the whole lines
  bool isExclusive = false;
  bool keepsGaps = true;         // a scan leaves missing values missing
  bool hasLargestInGaps = false; // in the place of the integers that were there

  /// Where the lines are longer than the tile, this holds each line's state after the tile, and
  /// also before the tile if `resumes` is set. Each back end has a layout of its own.
  void* states = nullptr;
  bool resumes = false;

  /// If the result has no data, only the states are computed. A projection's result has length one
  /// on its first axis.
  View result{};
  View isEmpty{}; // bytes, for a projection that wants them

  /// Tells whether the lines go on in another rank's part. A projection's result is then the first
  /// of kStateWords words for each line, which take the line's state in the CPU's layout.
  bool handsOver = false;

  Alarms* alarms = nullptr;

  VKERN_HOST_DEVICE Index length() const { return operand.values.size[0]; }
  VKERN_HOST_DEVICE Index count() const { return operand.values.size[1] * operand.values.size[2]; }

  VKERN_HOST_DEVICE Index3 startOf(Index line) const
  {
    const Index3& size = operand.values.size;
    return size[2] == 1 ? Index3{ 0, line, 0 } : Index3{ 0, line % size[1], line / size[1] };
  }

  /// Tells whether the values of a line lie closer together than those of neighbouring lines.
  bool liesAlongMemory() const
  {
    const View& view = operand.values;
    return count() == 1 || std::abs(view.stride[0]) < std::abs(view.stride[1]);
  }
};

/// Points to the states that the chunks of some lines reached, each chunk on its own.
struct Chunks
{
  void* first;
  Index count;
  Index bytesApart;

  template <class State>
  VKERN_HOST_DEVICE State* at(Index chunk) const
  {
    return reinterpret_cast<State*>(static_cast<char*>(first) + chunk * bytesApart);
  }
};

} // namespace vkern::reduce
