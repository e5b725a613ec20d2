// Turns a row of values into bits: which points are above the isovalue, and which are missing.
#pragma once

#include "contour/Values.h"

VKERN_TARGET_BEGIN

namespace contour
{

/// The part of a block's row that lies in a box.
struct Span
{
  VKERN_INLINE Span(const Box& box, const Index3& start)
  {
    if (holds(box, { box.origin[0], start[1], start[2] }))
    {
      const Index first = box.origin[0] - start[0];
      begin = static_cast<int>(std::clamp<Index>(first, 0, Index{ kSide }));
      end = static_cast<int>(std::clamp<Index>(first + box.size[0], 0, Index{ kSide }));
    }
  }

  VKERN_INLINE Row bits() const
  {
    return begin < end ? ~Row{} >> (kSide - (end - begin)) << begin : 0;
  }

  /// Returns a bit for each x that passes `test`.
  template <class Test>
  VKERN_INLINE Row where(Test test) const
  {
    Row passed = 0;
    for (Row x = begin; x < static_cast<Row>(end); ++x)
    {
      passed |= Row{ test(static_cast<int>(x)) } << x;
    }
    return passed;
  }

  /// Does the same for the values of a row.
  template <class T, class Test>
  VKERN_INLINE Row where(const BlockValues& block, int y, int z, Test test) const
  {
    const T* first = begin < end ? addressOf<T>(block, { begin, y, z }) : nullptr;
    const Index stride = block.stride[0];
    if (stride != 1 || end - begin < kSide)
    {
      return where([&](int x) { return test(first[(x - begin) * stride]); });
    }

    // Halves of a fixed length fill the lanes of a vector, and the registers of a GPU.
    std::uint32_t halves[2] = {};
    for (int half = 0; half < 2; ++half)
    {
      for (int x = 0; x < 32; ++x)
      {
        halves[half] |= std::uint32_t{ test(first[32 * half + x]) } << x;
      }
    }
    return Row{ halves[1] } << 32 | halves[0];
  }

  int begin = 0;
  int end = 0;
};

VKERN_INLINE Row flaggedIn(const Flags& flags, int visit, const Span& span, int y, int z)
{
  return !flags.blocks ? 0
                       : span.where<std::uint8_t>(flags.blocks[visit * kNeighbours + kItself], y, z,
                           [bits = flags.bits](std::uint8_t flag) { return (flag & bits) != 0; });
}

struct RowMasks
{
  Row above;
  Row missing;
};

template <class T>
VKERN_INLINE RowMasks classifyScalars(const Job& job, int visit, const Span& span, int y, int z)
{
  using Real = std::conditional_t<std::is_same_v<T, float> || sizeof(T) <= 2, float, double>;
  const Operand& scalars = job.scalars;
  const auto where = [&, block = BlockReader(job, visit).blockOf(scalars, {}, 0)](auto test)
  { return span.where<T>(block, y, z, [=](T value) { return test(static_cast<Real>(value)); }); };

  // Missing values are rare, so a quick test comes first.
  const Row unusual = where([limit = static_cast<Real>(scalars.smallestSentinel)](Real value)
    { return !(std::abs(value) < limit); });
  Row missing =
    unusual == 0 ? 0 : where([&](Real value) { return BlockReader::isMissing(scalars, value); });
  for (int fill = 0; unusual == 0 && fill < scalars.fillCount; ++fill)
  {
    missing |= where(
      [number = static_cast<Real>(scalars.fills[fill])](Real value) { return value == number; });
  }
  const auto lowestAbove =
    static_cast<Real>(std::is_same_v<Real, float> ? job.lowestFloatAbove : job.isovalue);
  return { where([=](Real value) { return value >= lowestAbove; }), missing };
}

VKERN_INLINE RowMasks classifyByPlane(const Job& job, int visit, const Span& span, int y, int z)
{
  const BlockReader reader(job, visit);
  const auto valueAt = [&](int x) { return job.plane.at(reader.coordinatesAt({ x, y, z })); };
  const auto isAbove = [&](int x) { return valueAt(x) >= job.isovalue; };
  if (job.positions.blocks)
  {
    return { span.where(isAbove), span.where([&](int x) { return !std::isfinite(valueAt(x)); }) };
  }

  // Coordinates rise or fall along a row, so the plane crosses it at most once.
  const bool startsAbove = isAbove(span.begin);
  Span first = span;
  for (int known = isAbove(span.end - 1) == startsAbove ? span.end : span.begin + 1;
    known < first.end;)
  {
    const int middle = (known + first.end) / 2;
    isAbove(middle) == startsAbove ? known = middle + 1 : first.end = middle;
  }
  return { startsAbove ? first.bits() : span.bits() & ~first.bits(), 0 };
}

VKERN_INLINE void classify(const Job& job, int visit, int y, int z)
{
  const Visit& own = job.visits[visit];
  const Index3 start = plus(own.origin, { 0, y, z });
  const Span points(job.points, start);
  if (points.bits() == 0)
  {
    return;
  }
  RowMasks masks = !job.scalars.blocks
    ? classifyByPlane(job, visit, points, y, z)
    : vkern::visit(job.scalars.type,
        [&](auto zero) { return classifyScalars<decltype(zero)>(job, visit, points, y, z); });
  masks.missing |= flaggedIn(job.pointFlags, visit, points, y, z);

  const Span cells(job.cells, start);
  Row hidden = job.ownedCount > 0 ? cells.bits() : 0;
  for (int box = 0; box < job.ownedCount; ++box)
  {
    hidden &= ~Span(job.owned[box], start).bits();
  }
  hidden |= flaggedIn(job.cellFlags, visit, cells, y, z);

  // On the host, masks that stay zero take no pages.
  const Index place = (Index{ own.neighbours[kItself].masks } * job.planes + z) * job.rows + y;
  const auto keep = [&](Row* mask, Row bits) { bits != 0 ? void(mask[place] = bits) : void(); };
  keep(job.above, masks.above);
  keep(job.missing, masks.missing);
  keep(job.hidden, hidden);
  if ((masks.missing | hidden) != 0)
  {
    job.hasGaps[visit] = 1;
  }
}

} // namespace contour

VKERN_TARGET_END
