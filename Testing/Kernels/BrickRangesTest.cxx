#include "measure/BrickRanges.h"
#include "Kernels/BackendTest.h"
#include "core/Overlaps.h"

#include <cmath>

namespace vkern::testing
{
namespace
{

class Bricks : public BackendTest
{
protected:
  /// Returns a few chunks with ragged ends. Floats have NaN, infinities and a fill value.
  Field randomField(int dims, ScalarType type, int components)
  {
    Shape shape{ type, { 1, 1, 1 }, components };
    std::generate_n(shape.size.begin(), dims,
      [&] { return dims == 1 ? draw(40000, 70000)
              : dims == 2    ? draw(260, 400)
                             : draw(65, 90); });
    std::shuffle(shape.size.begin(), shape.size.end(), random);
    Field field(shape);
    for (Index i = 0; i < field.count(); ++i)
    {
      const double special[] = { INFINITY, -INFINITY, -1e34, NAN };
      const double usual = 60 + 50 * std::sin(static_cast<double>(i) * 1e-4) + draw(0, 9);
      const bool isBlank = i > field.count() / 2 && i < field.count() * 9 / 10;
      field.set(i,
        !isFloating(type)       ? usual
          : isBlank             ? NAN
          : draw(0, 20000) == 0 ? special[draw(0, 3)]
                                : usual);
    }
    return field;
  }

  static std::pair<double, double> rangeIn(const Field& field, int component, const Box& box)
  {
    Interval range;
    for (Index i = 0; i < product(box.size); ++i)
    {
      const Index tuple = flatten(plus(unflatten(i, box.size), box.origin), field.shape.size);
      const double value = field.value(tuple * field.shape.components + component);
      range.include({ value, value });
    }
    return { range.lowest, range.highest };
  }

  /// A box has the range of the bricks that it touches.
  void expectExact(const BrickRanges& ranges, const Field& field, int component)
  {
    const Index3& size = field.shape.size;
    const Index side = dimsOf(size) == 3 ? 16 : dimsOf(size) == 2 ? 64 : 4096;
    std::vector<Box> boxes =
      generated(ranges.bricks().count(), [&](Index brick) { return ranges.bricks()[brick]; });
    for (int trial = 0; trial < 10; ++trial)
    {
      boxes.push_back(boxSpanning(
        [&](int axis)
        {
          const int first = draw(0, static_cast<int>(size[axis]) - 1);
          return std::pair<Index, Index>(first, draw(first + 1, static_cast<int>(size[axis])));
        }));
    }
    for (const Box& box : boxes)
    {
      const auto [lowest, highest] = ranges.in(box);
      ASSERT_EQ(std::pair(lowest, highest),
        rangeIn(field, component, roundedOut(box, side).intersection({ {}, size })));
    }
  }
};

TEST_P(Bricks, MeasuredRangesAreExact)
{
  for (int trial = 0; trial < 30; ++trial)
  {
    const Field field =
      randomField(1 + trial % 3, static_cast<ScalarType>(trial % 10), 1 + trial / 20);
    const int component = field.shape.components - 1;
    SCOPED_TRACE(trial);
    expectExact(*measureBrickRanges(PlainSource(field.components()), component, GetParam()), field,
      component);
  }
}

TEST_P(Bricks, TheEncoderKeepsTheRangesOfTheDecodedValues)
{
  for (int trial = 0; trial < 9; ++trial)
  {
    const Field field = randomField(1 + trial % 3, kAllTypes[1 + trial / 3], 1 + trial % 2);
    const auto array = compress(field, { Mode::ErrorBound, 1e-2 }, GetParam()).array;
    const int component = field.shape.components - 1;
    SCOPED_TRACE(trial);
    ASSERT_TRUE(array->storedRanges(component));
    expectExact(*array->storedRanges(component), expand(*array, Backend::Cpu), component);
  }
}

/// Has the chunks of another store, and no ranges.
class UnmeasuredChunks : public pyramid::MemoryChunks
{
public:
  explicit UnmeasuredChunks(const pyramid::PyramidArray& array)
    : MemoryChunks(array.shape(), array.chunks())
  {
    for (Index chunk = 0; chunk < array.chunks().count(); ++chunk)
    {
      const pyramid::ChunkBytes coded = array.store().read(0, chunk, 0);
      add(0, chunk, coded.data, coded.count);
    }
  }
};

TEST_P(Bricks, ReadingMeasuresTheChunksThatLackRanges)
{
  const Field field = randomField(3, ScalarType::Float32, 1);
  const auto compressed = compress(field, {}, Backend::Cpu).array;
  const auto& measured = dynamic_cast<const pyramid::PyramidArray&>(*compressed);
  const pyramid::PyramidArray array(
    field.shape, { measured.coding(0) }, std::make_shared<UnmeasuredChunks>(measured));
  const auto ranges = array.storedRanges(0);
  EXPECT_EQ(ranges->in({ {}, { 1, 1, 1 } }).lowest, -INFINITY);

  // This box cuts the first chunk short, and so says nothing about its bricks.
  const Field part(field.shape.withSize({ 64, 63, 64 }));
  array.expand({ {}, part.shape.size }, part.components(), GetParam());
  EXPECT_TRUE(ranges->of(0).empty());
  expectExact(*ranges, expand(array, GetParam()), 0);
}

VKERN_TEST_ON_BOTH_BACKENDS(Bricks);

} // namespace
} // namespace vkern::testing
