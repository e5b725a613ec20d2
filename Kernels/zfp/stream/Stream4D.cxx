#include "zfp/stream/Stream4D.h"

#include "core/Collections.h"
#include "core/Error.h"
#include "zfp/stream/Block4D.h"

namespace vkern::zfp
{
namespace
{

/// Returns whether the window touches the block at `corner`, on the axes from `firstAxis` on.
bool touches(const Window4D& window, const Index4& corner, int firstAxis)
{
  bool isTouched = true;
  for (int axis = firstAxis; axis < 4; ++axis)
  {
    isTouched &= corner[axis] + kBlockSide > window.origin[axis] &&
      corner[axis] < window.origin[axis] + window.size[axis];
  }
  return isTouched;
}

/// Copies those values of the block at `corner` that lie in the window.
template <class Scalar>
void scatter(const Scalar* block, const Index4& corner, const Window4D& window)
{
  Index4 count{};
  auto* to = static_cast<Scalar*>(window.data);
  for (int axis = 0; axis < 4; ++axis)
  {
    const Index first = std::max(corner[axis], window.origin[axis]);
    count[axis] =
      std::min(corner[axis] + kBlockSide, window.origin[axis] + window.size[axis]) - first;
    block += (first - corner[axis]) << 2 * axis;
    to += (first - window.origin[axis]) * window.stride[axis];
  }
  const Index4& stride = window.stride;
  for (Index w = 0; w < count[3]; ++w)
  {
    for (Index z = 0; z < count[2]; ++z)
    {
      for (Index y = 0; y < count[1]; ++y)
      {
        for (Index x = 0; x < count[0]; ++x)
        {
          to[x * stride[0] + y * stride[1] + z * stride[2] + w * stride[3]] =
            block[x + 4 * y + 16 * z + 64 * w];
        }
      }
    }
  }
}

} // namespace

Stream4D::Stream4D(const PaddedBytes& bytes, Index firstBit, const StreamFormat& format)
  : bytes_(bytes)
  , format_(format)
  , rows_(blocksOf({ format.size[1], format.size[2], format.fourthLength }))
  , starts_{ firstBit }
{
  const int headerBits =
    visitCodable(format.type, [](auto zero) { return Traits<decltype(zero)>::kHeaderBits; });
  if (format.mode.mostBits < std::max(format.mode.fewestBits, headerBits))
  {
    throw InputError("the stream's expert mode limits its blocks in a way that cannot be read");
  }
  require(ceilDiv(format.size[0], kBlockSide) * product(rows_) * format.mode.fewestBits <=
    8 * bytes.count() - firstBit);
}

void Stream4D::decode(const Window4D& window) const
{
  const Index last = lastRowOf(window);
  for (Index row = 0, start = starts_.front(); row <= last; ++row)
  {
    start = pass(row, start, &window);
  }
}

std::vector<Index> Stream4D::findRows(const Window4D& window)
{
  const Index last = lastRowOf(window);
  for (auto row = static_cast<Index>(starts_.size()) - 1; row < last; ++row)
  {
    starts_.push_back(pass(row, starts_.back(), nullptr));
  }
  return indicesWhere(last + 1, [&](Index row) { return touches(window, cornerOf(row), 1); });
}

Index Stream4D::pass(Index row, Index start, const Window4D* window) const
{
  visitCodable(format_.type,
    [&](auto zero)
    {
      decltype(zero) block[kValuesPerBlock4D];
      for (Index4 corner = cornerOf(row); corner[0] < format_.size[0]; corner[0] += kBlockSide)
      {
        const bool isWanted = window && touches(*window, corner, 0);
        start = decodeBlock4D(bytes_, start, format_, isWanted ? block : nullptr);
        require(start <= 8 * bytes_.count());
        if (isWanted)
        {
          scatter(block, corner, *window);
        }
      }
    });
  return start;
}

Index Stream4D::lastRowOf(const Window4D& window) const
{
  return flatten(perAxis([&](int axis)
                   { return (window.origin[axis + 1] + window.size[axis + 1] - 1) / kBlockSide; }),
    rows_);
}

Index4 Stream4D::cornerOf(Index row) const
{
  const Index3 place = unflatten(row, rows_);
  return { 0, place[0] * kBlockSide, place[1] * kBlockSide, place[2] * kBlockSide };
}

void Stream4D::require(bool isLongEnough) const
{
  if (!isLongEnough)
  {
    const Index4 size{ format_.size[0], format_.size[1], format_.size[2], format_.fourthLength };
    throw InputError("the zfp stream is too short for its " +
      joinedText(size, " x ", [](Index length) { return std::to_string(length); }) + " values");
  }
}

} // namespace vkern::zfp
