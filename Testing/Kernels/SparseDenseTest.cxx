// From dense arrays to a block map and back.
#include "Kernels/SparseTest.h"
#include "Support/Mirror.h"
#include "sparse/BrickStack.h"
#include "sparse/SparseArray.h"
#include "sparse/Sparsify.h"

#include <cmath>
#include <cstring>

namespace vkern::testing
{
namespace
{

using namespace sparse;

Format formatOf(const Shape& shape, double background)
{
  return { "v", shape.type, shape.components, tupleOf(background, shape.type, shape.components) };
}

std::shared_ptr<const Source> sourceOf(const Field& field)
{
  return std::make_shared<PlainSource>(field.components());
}

class SparseDense : public BackendTest
{
protected:
  /// The background, with a few solid boxes and specks of other values.
  Field patchy(const Shape& shape, double background)
  {
    Field field(shape);
    for (Index index = 0; index < field.count(); ++index)
    {
      field.set(index, draw(0, 300) == 0 ? draw(0, 100) : background);
    }
    for (int patch = 0; patch < 3; ++patch)
    {
      const auto on = [&](int axis) { return draw(-5, static_cast<int>(shape.size[axis])); };
      const Box box =
        Box{ { on(0), on(1), on(2) }, { 40, 20, 20 } }.intersection({ {}, shape.size });
      for (Index item = 0; item < product(box.size); ++item)
      {
        const Index tuple = flatten(plus(box.origin, unflatten(item, box.size)), shape.size);
        field.set(tuple * shape.components + draw(0, shape.components - 1), draw(10, 100));
      }
    }
    return field;
  }

  static std::set<Index3> differingFrom(const Field& field, double background, const Index3& origin)
  {
    std::set<Index3> voxels;
    for (Index index = 0; index < field.count(); ++index)
    {
      if (field.value(index) != background)
      {
        voxels.insert(plus(origin, unflatten(index / field.shape.components, field.shape.size)));
      }
    }
    return voxels;
  }

  static SparseArray sparsify(
    const std::shared_ptr<const Source>& source, const Format& format, const BlockLayout& layout)
  {
    const Topology topology =
      findActive({ { source, awayFromBackground(format, 0) } }, layout, GetParam());
    return { topology, gather(topology, *source, format, GetParam()) };
  }

  /// The places of the selected values, in a row long enough for the vector code.
  template <class T, class Choose>
  static std::vector<Index> selectedOf(std::vector<T> values, double background, Choose choose)
  {
    const auto count = static_cast<Index>(values.size());
    values.resize(130);
    const Shape shape{ scalarTypeOf<T>(), { 130, 1, 1 } };
    const auto source = std::make_shared<PlainSource>(interleaved(values.data(), shape));
    std::vector<Index> places;
    for (const Index3& voxel :
      activeSetOf(findActive({ { source, choose(formatOf(shape, background)) } },
        { { {}, shape.size }, 8 }, GetParam())))
    {
      places.insert(places.end(), voxel[0] < count ? 1 : 0, voxel[0]);
    }
    return places;
  }

  static auto beyond(double tolerance)
  {
    return [=](const Format& format) { return awayFromBackground(format, tolerance); };
  }

  static auto between(double lowest, double highest)
  {
    return [=](const Format& format) { return inRange(format, lowest, highest); };
  }
};

TEST_P(SparseDense, RoundTripIsExactForEveryTypeShapeAndBlockSize)
{
  for (int trial = 0; trial < 60; ++trial)
  {
    const auto length = [&](int most) { return draw(0, 5) == 0 ? 1 : draw(2, most); };
    const bool isAligned = trial % 4 == 0;
    const Shape shape{ static_cast<ScalarType>(trial % 10),
      { isAligned ? 4 * length(40) : length(160), length(40), length(40) },
      isAligned ? 1 : draw(1, 3) };
    const Index3 origin{ isAligned ? 4 * draw(-5, 5) : draw(-20, 20), draw(-20, 20),
      draw(-20, 20) };
    const BlockLayout layout({ origin, shape.size }, kBlockSides[trial % 3]);
    SCOPED_TRACE(trial);
    const Field field = patchy(shape, 3);
    const SparseArray array = sparsify(sourceOf(field), formatOf(shape, 3), layout);
    EXPECT_EQ(activeSetOf(array.topology()), differingFrom(field, 3, origin));
    EXPECT_TRUE(expand(array, GetParam()).hasSameBits(field));

    const auto on = [&](int axis) { return draw(0, static_cast<int>(shape.size[axis]) - 1); };
    const Box part = Box{ { on(0), on(1), on(2) }, { 30, 11, 9 } }.intersection({ {}, shape.size });
    const Field found(shape.withSize(part.size));
    const Field expected(found.shape);
    array.expand(part, found.components(), GetParam());
    copy(crop(field.components(), part), expected.components());
    EXPECT_TRUE(found.hasSameBits(expected));
  }
}

TEST_P(SparseDense, ReadsCompressedInputInManyTiles)
{
  const Field field = patchy({ ScalarType::Float32, { 301, 135, 41 } }, 0);
  const auto compressed = compress(field, { zfp::Mode::Lossless }, Backend::Cpu).array;
  const SparseArray array =
    sparsify(compressed, formatOf(field.shape, 0), { { { -3, 2, 7 }, field.shape.size }, 16 });
  EXPECT_EQ(activeSetOf(array.topology()), differingFrom(field, 0, { -3, 2, 7 }));
  EXPECT_TRUE(expand(array, GetParam()).hasSameBits(field));
  EXPECT_TRUE(
    expand(sparsify(std::make_shared<SparseArray>(array.topology(), array.channel(GetParam())),
             array.format(), { { {}, field.shape.size }, 4 }),
      GetParam())
      .hasSameBits(field));
}

TEST_P(SparseDense, SelectsByBitsToleranceAndRange)
{
  using Places = std::vector<Index>;
  const std::vector<float> floats{ 0.F, -0.F, NAN, -NAN, 0.1F, -0.1F, 1, INFINITY, -INFINITY };
  EXPECT_EQ(selectedOf(floats, 0, beyond(0)), (Places{ 1, 2, 3, 4, 5, 6, 7, 8 }));
  EXPECT_EQ(selectedOf(floats, NAN, beyond(5)), (Places{ 0, 1, 3, 4, 5, 6, 7, 8 }));
  EXPECT_EQ(selectedOf(floats, 0, beyond(0.1)), (Places{ 2, 3, 4, 5, 6, 7, 8 })); // 0.1F > 0.1
  EXPECT_EQ(selectedOf(floats, 0.5, beyond(0.5)), (Places{ 2, 3, 5, 7, 8 }));
  EXPECT_EQ(selectedOf(floats, 0, between(0, 1)), (Places{ 0, 1, 4, 6 }));
  EXPECT_EQ(selectedOf(floats, 0, between(-HUGE_VAL, 0)), (Places{ 0, 1, 5, 8 }));
  EXPECT_EQ(selectedOf(floats, 0, between(-1e300, 1e300)), (Places{ 0, 1, 4, 5, 6 }));
  EXPECT_EQ(selectedOf(floats, 0, between(0.1, 0.1)), Places{});

  const std::vector<std::int8_t> bytes{ -128, -2, 0, 2, 3, 127 };
  EXPECT_EQ(selectedOf(bytes, 0, beyond(2.5)), (Places{ 0, 4, 5 }));
  EXPECT_EQ(selectedOf(bytes, 127, beyond(1e30)), Places{});
  EXPECT_EQ(selectedOf(bytes, 0, between(-1000, 2.9)), (Places{ 0, 1, 2, 3 }));
  EXPECT_EQ(selectedOf(bytes, 0, between(128, 1000)), Places{});
  const std::vector<std::uint64_t> large{ 0, (1ULL << 63) - 1, 1ULL << 63, UINT64_MAX };
  EXPECT_EQ(selectedOf(large, 0, between(0x1p63, 0x1p64)), (Places{ 2, 3 }));
  EXPECT_EQ(selectedOf(large, 0x1p63, beyond(1)), (Places{ 0, 3 }));
}

TEST_P(SparseDense, MeasuresTheDenseRangeAndEachBlocks)
{
  const Field field({ ScalarType::Float32, { 12, 1, 1 } });
  const double values[] = { 9, 2, NAN, 5, 9, 9, 9, 9, -1, 9, 9, 9 };
  for (Index index = 0; index < field.count(); ++index)
  {
    field.set(index, values[index]);
  }
  const SparseArray array =
    sparsify(sourceOf(field), formatOf(field.shape, 9), { { {}, field.shape.size }, 4 });
  const Interval whole = array.measure().components.front().all;
  ASSERT_EQ(array.topology().blocks(), 2);
  Stage stage(Backend::Cpu);
  Interval blocks[2];
  array.findRanges({ 0, 2 }, stage, blocks);
  EXPECT_EQ((std::vector{ whole.lowest, whole.highest, blocks[0].lowest, blocks[0].highest,
              blocks[1].lowest, blocks[1].highest }),
    (std::vector<double>{ -1, 9, 2, 5, -1, -1 }));
}

TEST_P(SparseDense, BricksHoldEveryActiveValueAndNoOther)
{
  for (const int side : kBlockSides)
  {
    const Field field = patchy({ ScalarType::Int16, { 75, 40, 33 }, 2 }, -1);
    const SparseArray array = sparsify(
      sourceOf(field), formatOf(field.shape, -1), { { { 3, -9, 0 }, field.shape.size }, side });
    const BrickStack stack(array.topology());
    const auto stacked = stack.stacked(array.values());
    const Field row = expand(*array.values(), GetParam());
    const Field bricks = expand(*stacked, GetParam());
    const auto tuplesOf = [](const Field& values)
    {
      const auto* first = static_cast<const std::uint32_t*>(values.memory.get());
      return std::set<std::uint32_t>(first, first + product(values.shape.size));
    };
    EXPECT_EQ(tuplesOf(bricks), tuplesOf(row));
    const SparseArray back(array.topology(), array.format(), stack.unstacked(stacked));
    EXPECT_TRUE(expand(back, GetParam()).hasSameBits(field));
  }
}

TEST_P(SparseDense, FindsTheBackgroundHoweverTheVolumeIsSplit)
{
  const Field field = patchy({ ScalarType::Float64, { 70, 60, 50 }, 2 }, NAN);
  EXPECT_EQ(mostCommonTuple(piecesOf(sourceOf(field))), tupleOf(NAN, ScalarType::Float64, 2));

  const Field noise = generate({ ScalarType::Float32, { 70, 60, 50 } }, Pattern::Noise, 1);
  const auto part = [&](const Box& box)
  {
    return Piece{ std::make_shared<PlainSource>(crop(noise.components(), box)), { {}, box.size },
      box.origin };
  };
  EXPECT_EQ(mostCommonTuple(piecesOf(sourceOf(noise))),
    mostCommonTuple({ part({ { 0, 20, 0 }, { 70, 40, 50 } }), part({ {}, { 70, 21, 50 } }) }));
}

TEST_P(SparseDense, SparsifiesArraysThatLieOnTheGpu)
{
  if (GetParam() == Backend::Cpu)
  {
    GTEST_SKIP() << "this entry point is the GPU's";
  }
  for (const int side : kBlockSides)
  {
    const Field field = patchy({ ScalarType::Float32, { 124 + side / 4, 70, 37 } }, 1);
    const Field passenger = patchy({ ScalarType::Int16, field.shape.size }, 0);
    const Mirror onDevice(Space::Device, field.memory.get(), field.shape.bytes());
    const Mirror passengerOnDevice(Space::Device, passenger.memory.get(), passenger.shape.bytes());
    const Format format = formatOf(field.shape, 1);
    const BlockMap map = sparsifyOnDevice(
      { { { passengerOnDevice.of(passenger.view()) }, formatOf(passenger.shape, 0), {} },
        { { onDevice.of(field.view()) }, format, awayFromBackground(format, 0) } },
      { { {}, field.shape.size }, side })
                           .in(Space::Host);
    EXPECT_EQ(activeSetOf(map.topology), differingFrom(field, 1, {}));
    EXPECT_TRUE(
      expand(SparseArray(map.topology, map.channels[1]), Backend::Cpu).hasSameBits(field));
    for (const auto& [voxel, value] : valuesOf<std::int16_t>(map))
    {
      ASSERT_EQ(value, passenger.value(flatten(voxel, field.shape.size)));
    }
  }
}

VKERN_TEST_ON_BOTH_BACKENDS(SparseDense);

} // namespace
} // namespace vkern::testing
