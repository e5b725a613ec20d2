// Insertion, lookup, removal, merging and dilation.
#include "Kernels/SparseTest.h"
#include "Support/DeviceLookup.h"
#include "core/Error.h"

#include <cmath>
#include <cstring>
#include <numeric>

namespace vkern::testing
{
namespace
{

using namespace sparse;

constexpr Operation kOperations[] = { Operation::Sum, Operation::Mean, Operation::Min,
  Operation::Max, Operation::Last };
constexpr Box kSmall{ { -13, 5, -40 }, { 37, 21, 30 } };
constexpr Box kVast{ { -(1 << 19), 0, 77 }, { 1 << 20, 1 << 20, 1 << 20 } };
constexpr float kBackground = -7;

double combine(const std::vector<double>& values, Operation operation)
{
  const double sum = std::accumulate(values.begin(), values.end(), 0.0);
  const double results[] = { sum, sum / static_cast<double>(values.size()),
    *std::min_element(values.begin(), values.end()),
    *std::max_element(values.begin(), values.end()), values.back() };
  return results[static_cast<int>(operation)];
}

/// Points and their values, copied to a space.
class Batch
{
public:
  template <class T>
  Batch(Space space, const std::vector<T>& positions)
    : space_(space)
    , points{ rowOf(positions, 3) }
  {
  }

  Batch(Space space, const std::vector<Index3>& voxels)
    : Batch(space,
        std::vector<Index>(reinterpret_cast<const Index*>(voxels.data()),
          reinterpret_cast<const Index*>(voxels.data() + voxels.size())))
  {
  }

  template <class T>
  Batch& with(
    const std::string& name, const std::vector<T>& values, Operation operation, int components = 1)
  {
    const ScalarType type = resultTypeOf(scalarTypeOf<T>(), operation);
    attributes.push_back({ rowOf(values, components),
      { name, type, components, tupleOf(isFloating(type) ? kBackground : 0, type, components) } });
    return *this;
  }

  BlockMap bin(Operation operation, const Box& domain, int side = 8) const
  {
    return sparse::bin(points, attributes, operation, { domain, side });
  }

private:
  template <class T>
  Components rowOf(const std::vector<T>& values, int components)
  {
    const Storage<T> copied(space_, values);
    memory_.push_back(std::make_shared<Storage<T>>(copied));
    return interleaved(copied.data(),
      { scalarTypeOf<T>(), { copied.count() / components, 1, 1 }, components }, space_);
  }

  Space space_;
  std::vector<std::shared_ptr<void>> memory_;

public:
  Points points;
  std::vector<Attribute> attributes;
};

class SparseMap : public BackendTest
{
protected:
  /// In `clusters` cubes of side `spread`.
  std::vector<Index3> voxelsIn(const Box& domain, int count, int clusters, int spread)
  {
    const auto drawIn = [&](const Box& box)
    {
      const auto on = [&](int axis) { return draw(0, static_cast<int>(box.size[axis]) - 1); };
      return plus(box.origin, { on(0), on(1), on(2) });
    };
    std::vector<Box> cubes(clusters);
    std::generate(cubes.begin(), cubes.end(),
      [&] { return Box{ drawIn(domain), { spread, spread, spread } }.intersection(domain); });
    std::vector<Index3> voxels(count);
    std::generate(
      voxels.begin(), voxels.end(), [&] { return drawIn(cubes[draw(0, clusters - 1)]); });
    return voxels;
  }

  /// Eighths, whose sums are exact in any order.
  std::vector<float> valuesFor(const std::vector<Index3>& voxels)
  {
    std::vector<float> values(voxels.size());
    std::generate(values.begin(), values.end(), [&] { return draw(-999, 999) / 8.F; });
    return values;
  }

  BlockMap randomMap(const Box& domain, int side, int count = 1500)
  {
    const std::vector<Index3> voxels = voxelsIn(domain, count, 20, 9);
    return Batch(space(), voxels)
      .with("v", valuesFor(voxels), Operation::Last)
      .bin(Operation::Last, domain, side);
  }

  template <class T>
  static std::map<Index3, float> expectedOf(
    const std::vector<Index3>& voxels, const std::vector<T>& values, Operation operation)
  {
    std::map<Index3, std::vector<double>> groups;
    for (std::size_t point = 0; point < voxels.size(); ++point)
    {
      groups[voxels[point]].push_back(values[point]);
    }
    std::map<Index3, float> expected;
    for (const auto& [voxel, group] : groups)
    {
      expected.emplace_hint(expected.end(), voxel, combine(group, operation));
    }
    return expected;
  }

  /// For many points: the last one of each voxel, which only a stable sort finds, and their count.
  static void expectLastOfEach(const std::vector<Index3>& voxels, const Box& domain, int side)
  {
    std::vector<std::int32_t> numbers(voxels.size());
    std::iota(numbers.begin(), numbers.end(), 0);
    Batch batch(space(), voxels);
    batch.with("number", numbers, Operation::Last);
    const BlockMap map =
      bin(batch.points, batch.attributes, Operation::Last, { domain, side }, "count")
        .in(Space::Host);
    std::vector<std::int32_t> lasts(checkedVoxelsOf(map.topology).size(), -1);
    std::vector<std::int32_t> counts(lasts.size());
    std::vector<Index> places(voxels.size());
    constexpr Index kParts = 64;
    forEachTile(Backend::Cpu, kParts, {},
      [&](Index part, Stage& /*stage*/)
      {
        const auto endOf = [&](Index parts) { return voxels.size() * parts / kParts; };
        std::transform(voxels.begin() + endOf(part), voxels.begin() + endOf(part + 1),
          places.begin() + endOf(part), [topology = map.topology.view()](const Index3& voxel)
          { return topology.placeOf(voxel); });
      });
    for (const std::int32_t point : numbers)
    {
      const Index place = places[point];
      ASSERT_NE(place, kAbsent);
      lasts[place] = point;
      ++counts[place];
    }
    EXPECT_EQ(std::memcmp(lasts.data(), map.channels[0].values.data(), 4 * lasts.size()), 0);
    EXPECT_EQ(std::memcmp(counts.data(), map.channels[1].values.data(), 4 * lasts.size()), 0);
  }
};

TEST_P(SparseMap, BinsByEachOperation)
{
  for (const int side : kBlockSides)
  {
    for (const Operation operation : kOperations)
    {
      for (const Box& domain : { kSmall, kVast })
      {
        const auto voxels = voxelsIn(domain, draw(1, 6000), draw(1, 30), draw(1, 12));
        const auto values = valuesFor(voxels);
        const BlockMap map =
          Batch(space(), voxels).with("v", values, operation).bin(operation, domain, side);
        EXPECT_EQ(valuesOf<float>(map), expectedOf(voxels, values, operation));
      }
    }
  }
}

TEST_P(SparseMap, BinsSeveralArraysOfAnyTypeOnOneTopology)
{
  const std::vector<Index3> voxels{ { 1, 9, -20 }, { -5, 6, -11 }, { 1, 9, -20 } };
  constexpr std::uint64_t kLarge = (std::uint64_t{ 1 } << 63) + 1;
  Batch batch(space(), voxels);
  batch.with("bytes", std::vector<std::int8_t>{ -100, 1, 2, 3, -100, 4 }, Operation::Sum, 2)
    .with("large", std::vector<std::uint64_t>{ kLarge, 5, 2 }, Operation::Sum)
    .with("double", std::vector<double>{ 0.1, 0.2, 0.3 }, Operation::Sum);
  const BlockMap map = batch.bin(Operation::Sum, kSmall);
  EXPECT_EQ(valuesOf<std::int64_t>(map, 0, 0).at(voxels[0]), -200);
  EXPECT_EQ(valuesOf<std::int64_t>(map, 0, 1).at(voxels[1]), 3);
  EXPECT_EQ(valuesOf<std::uint64_t>(map, 1).at(voxels[0]), kLarge + 2);
  EXPECT_EQ(valuesOf<double>(map, 2).at(voxels[0]), 0.1 + 0.3);

  batch.with("overflows", std::vector<std::uint64_t>{ kLarge, 0, kLarge }, Operation::Sum);
  EXPECT_THROW(batch.bin(Operation::Sum, kSmall), InputError);
}

TEST_P(SparseMap, SkipsMissingValuesAndPoints)
{
  const std::vector<double> positions{ -0.1, 0, 0.25, -0.25, 0.2, 0.49, -0.2, 0.1, 0.3, NAN, 0, 0,
    1, 1, 1, 0, HUGE_VAL, 0, 2, 2, 2 };
  Batch batch(space(), positions);
  batch.with("v", std::vector<float>{ 2, NAN, 4, 1, -9999, 1, 1 }, Operation::Mean);
  batch.attributes[0].format.fills = { -9999 };
  const Storage<std::uint8_t> flags(space(), { 0, 0, 4, 0, 0, 0, 2 });
  batch.points.voxelSize = { 0.25, 0.25, 0.25 };
  batch.points.blanks = { flags.data(), 3 };
  const std::map<Index3, float> expected{ { { -1, 0, 1 }, 3 }, { { 4, 4, 4 }, -9999 } };
  EXPECT_EQ(valuesOf<float>(batch.bin(Operation::Mean, { { -1, 0, 1 }, { 6, 5, 4 } })), expected);
  EXPECT_THROW(batch.bin(Operation::Mean, { { 0, 0, 1 }, { 5, 5, 4 } }), InputError);
}

TEST_P(SparseMap, TakesNoPoints)
{
  const BlockMap map = Batch(space(), std::vector<Index3>{})
                         .with("v", std::vector<float>{}, Operation::Sum)
                         .bin(Operation::Sum, {});
  EXPECT_TRUE(valuesOf<float>(map).empty());
  const BlockMap other = randomMap(kSmall, 8);
  EXPECT_EQ(
    valuesOf<float>(merge(map, other, Overlay::Union, Operation::Sum)), valuesOf<float>(other));
}

TEST_P(SparseMap, OrdersManyPointsHoweverTheyAreSpread)
{
  const int many = space() == Space::Device ? 4'200'000 : 1'100'000; // enough for the shortcuts
  expectLastOfEach(voxelsIn(kVast, many, 300, 20), kVast, 16);
  std::vector<Index3> scattered = voxelsIn(kVast, many, many / 2, 2);
  expectLastOfEach(scattered, kVast, 4);

  // A crowd, among more blocks than are worth ranking.
  const std::vector<Index3> crowd = voxelsIn(kVast, many / 10, 1, 5);
  scattered = voxelsIn(kVast, many, many, 100);
  scattered.insert(scattered.begin() + 1000, crowd.begin(), crowd.end());
  expectLastOfEach(scattered, kVast, 8);

  // A crowd that is too small for the sample to notice, and too large to settle.
  scattered = voxelsIn(kVast, std::max(many, 2'200'000), many, 1);
  scattered.insert(scattered.end(), crowd.begin(), crowd.begin() + 4200);
  expectLastOfEach(scattered, kVast, 4);
}

TEST_P(SparseMap, SumsHaveTheSameBitsInBothSpaces)
{
  const auto voxels = voxelsIn(kSmall, 200'000, 5, 3);
  std::vector<double> values(voxels.size());
  std::generate(values.begin(), values.end(), [&] { return std::exp(draw(-999, 999) / 50.0); });
  const auto sumsIn = [&](Space where)
  {
    return valuesOf<double>(
      Batch(where, voxels).with("v", values, Operation::Sum).bin(Operation::Sum, kSmall));
  };
  const auto sums = sumsIn(space());
  EXPECT_EQ(sums, sumsIn(Space::Host));
  for (const auto& [voxel, sum] : expectedOf(voxels, values, Operation::Sum))
  {
    EXPECT_FLOAT_EQ(sums.at(voxel), sum);
  }
}

TEST_P(SparseMap, LooksUpTheBackgroundWhereAVoxelIsAbsent)
{
  for (const int side : kBlockSides)
  {
    const auto voxels = voxelsIn(kSmall, 3000, 20, 9);
    const auto values = valuesFor(voxels);
    const BlockMap map =
      Batch(space(), voxels).with("v", values, Operation::Max).bin(Operation::Max, kSmall, side);
    const auto expected = expectedOf(voxels, values, Operation::Max);
    const auto asked = voxelsIn({ { -40, -20, -60 }, { 90, 70, 70 } }, 9000, 3000, 9);
    std::vector<float> found(asked.size());
    if (space() == Space::Host)
    {
      std::transform(asked.begin(), asked.end(), found.begin(), map.lookup<float>(0));
    }
    else if constexpr (gpu::kBuilt)
    {
      found = lookUpOnDevice(map.lookup<float>(0), asked);
    }
    for (std::size_t item = 0; item < asked.size(); ++item)
    {
      ASSERT_EQ(found[item], expected.count(asked[item]) ? expected.at(asked[item]) : kBackground);
    }
    EXPECT_LT(std::count(found.begin(), found.end(), kBackground), found.size());
  }
}

TEST_P(SparseMap, InsertsIntoAMapAndRemoves)
{
  for (const int side : kBlockSides)
  {
    BlockMap map = randomMap(kSmall, side);
    std::map<Index3, float> expected = valuesOf<float>(map);
    const auto added = voxelsIn(kSmall, 4000, 20, 9);
    const auto values = valuesFor(added);
    Batch batch(space(), added);
    map =
      insert(map, batch.points, batch.with("v", values, Operation::Sum).attributes, Operation::Sum);
    for (std::size_t point = 0; point < added.size(); ++point)
    {
      expected[added[point]] += values[point];
    }
    EXPECT_EQ(valuesOf<float>(map), expected);

    const auto removed = voxelsIn(kSmall, 9000, 20, 9);
    std::for_each(
      removed.begin(), removed.end(), [&](const Index3& voxel) { expected.erase(voxel); });
    map = remove(map, Batch(space(), removed).points);
    EXPECT_EQ(valuesOf<float>(map), expected);
    EXPECT_EQ(
      remove(map, Batch(space(), checkedVoxelsOf(map.topology)).points).topology.blocks(), 0);
  }
}

TEST_P(SparseMap, MergesMapsOfDifferentDomains)
{
  for (const int side : kBlockSides)
  {
    const BlockMap first = randomMap(kSmall, side, 5000);
    const BlockMap second = randomMap(kSmall.movedBy({ 9, -7, 3 }), side, 5000);
    const auto a = valuesOf<float>(first);
    const auto b = valuesOf<float>(second);
    for (const Operation operation : kOperations)
    {
      std::map<Index3, float> both;
      std::map<Index3, float> either = b;
      std::map<Index3, float> onlyFirst;
      for (const auto& [voxel, value] : a)
      {
        either[voxel] = b.count(voxel) ? combine({ value, b.at(voxel) }, operation) : value;
        (b.count(voxel) ? both : onlyFirst)[voxel] = either[voxel];
      }
      ASSERT_FALSE(both.empty());
      EXPECT_EQ(valuesOf<float>(merge(first, second, Overlay::Union, operation)), either);
      EXPECT_EQ(valuesOf<float>(merge(first, second, Overlay::Intersection, operation)), both);
      EXPECT_EQ(valuesOf<float>(merge(first, second, Overlay::Difference, operation)), onlyFirst);
    }
  }
  EXPECT_THROW(
    merge(randomMap(kSmall, 4), randomMap(kSmall, 8), Overlay::Union, Operation::Sum), InputError);
}

TEST_P(SparseMap, MergesChannelsByName)
{
  const Index3 a{ 0, 6, -20 };
  const Index3 b{ 1, 6, -20 };
  const auto last = Operation::Last;
  const BlockMap first = Batch(space(), std::vector<Index3>{ a })
                           .with("own", std::vector<float>{ 1 }, last)
                           .with("shared", std::vector<std::uint8_t>{ 200 }, last)
                           .bin(last, kSmall);
  const BlockMap second = Batch(space(), std::vector<Index3>{ a, b })
                            .with("shared", std::vector<float>{ 0.5, 3 }, last)
                            .with("other", std::vector<std::int16_t>{ 4, 5 }, last)
                            .bin(last, kSmall);
  const BlockMap merged = merge(first, second, Overlay::Union, Operation::Sum);
  EXPECT_EQ(valuesOf<float>(merged, 0), (std::map<Index3, float>{ { a, 1 }, { b, kBackground } }));
  EXPECT_EQ(valuesOf<double>(merged, 1), (std::map<Index3, double>{ { a, 200.5 }, { b, 3 } }));
  EXPECT_EQ(
    valuesOf<std::int16_t>(merged, 2), (std::map<Index3, std::int16_t>{ { a, 4 }, { b, 5 } }));
  EXPECT_EQ(
    valuesOf<std::int64_t>(merge(first, first, Overlay::Union, Operation::Sum), 1).at(a), 400);
}

TEST_P(SparseMap, DilatesWithinTheDomain)
{
  for (int trial = 0; trial < 18; ++trial)
  {
    const Topology topology = randomMap(kSmall, kBlockSides[trial % 3], draw(1, 12)).topology;
    const auto reach = [&] { return Index3{ draw(0, trial), draw(0, trial), draw(0, trial) }; };
    const Index3 below = reach();
    const Index3 above = reach();
    std::set<Index3> expected;
    for (const Index3& voxel : activeSetOf(topology))
    {
      const Box box =
        Box{ minus(voxel, below), plus(plus(below, above), { 1, 1, 1 }) }.intersection(kSmall);
      for (Index item = 0; item < product(box.size); ++item)
      {
        expected.insert(plus(box.origin, unflatten(item, box.size)));
      }
    }
    EXPECT_EQ(activeSetOf(dilate(topology, below, above)), expected);
  }
  constexpr Index3 kEndless{ INT32_MAX, INT32_MAX, INT32_MAX };
  EXPECT_EQ(
    dilate(randomMap(kSmall, 8, 1).topology, kEndless, kEndless).voxels, product(kSmall.size));
}

TEST_P(SparseMap, ShiftsCutsAndListsVoxels)
{
  const BlockMap map = randomMap(kSmall, 8);
  const Box part{ { -3, 0, -33 }, { 18, 19, 50 } };
  for (const Index3& offset : { Index3{ 16, -8, 0 }, Index3{ 3, -8, 21 } })
  {
    std::map<Index3, float> expected;
    for (const auto& [voxel, value] : valuesOf<float>(map))
    {
      if (holds(part, voxel))
      {
        expected[plus(voxel, offset)] = value;
      }
    }
    EXPECT_EQ(valuesOf<float>(shift(relay(map, within(map.topology, part)), offset)), expected);
  }
  const Storage<Index3> listed = voxelsOf(map.topology).in(Space::Host);
  EXPECT_EQ(std::vector<Index3>(listed.data(), listed.data() + listed.count()),
    checkedVoxelsOf(map.topology));
}

TEST_P(SparseMap, TakesMemoryForItsBlocksAlone)
{
  const auto voxels = voxelsIn(kVast, 1000, 1000, 1000);
  const BlockMap map =
    Batch(space(), voxels).with("v", valuesFor(voxels), Operation::Sum).bin(Operation::Sum, kVast);
  EXPECT_LE(map.bytes(), 1000 * (8 + 64 + 8 + 4) + 8);
  EXPECT_THROW(BlockLayout({ {}, { 1 << 21, 1 << 21, 1 << 21 } }, 8), InputError);
  EXPECT_THROW(BlockLayout(kSmall, 5), InputError);
}

VKERN_TEST_ON_BOTH_BACKENDS(SparseMap);

} // namespace
} // namespace vkern::testing
