// Reductions, projections and scans of arrays that lie whole in the back end's own memory, against
// plain loops. Pipeline/ compares every operation and option with NumPy.
#include "Kernels/BackendTest.h"
#include "Support/Mirror.h"
#include "scan/Scan.h"

#include <cmath>
#include <cstdlib>
#include <numeric>

namespace vkern::testing
{
namespace
{

using reduce::Operation;

constexpr Index3 kShapes[] = { { 64, 48, 40 }, { 67, 45, 39 }, { 3, 301, 200 }, { 150001, 2, 1 },
  { 2, 3, 70001 }, { 16, 9000, 2 }, { 4097, 9, 5 }, { 1, 1, 1 }, { 256, 256, 5 } };
constexpr ScalarType kTypes[] = { ScalarType::Float32, ScalarType::UInt8, ScalarType::Int16,
  ScalarType::Float64, ScalarType::UInt32, ScalarType::Int64 };
constexpr double kFill = 7;

template <class Function>
void onValues(const Field& field, Function function)
{
  visit(field.shape.type,
    [&](auto zero) { function(static_cast<decltype(zero)*>(field.memory.get())); });
}

std::vector<double> valuesOf(const Field& field)
{
  std::vector<double> values;
  onValues(field, [&](auto* first) { values.assign(first, first + field.count()); });
  return values;
}

/// A field and its copy in the back end's memory.
struct Resident
{
  Resident(Space space, Field made)
    : field(std::move(made))
    , mirror(space, field.memory.get(), field.shape.bytes())
  {
  }

  Components components() const { return { mirror.of(field.view()) }; }
  reduce::Volume volume() const
  {
    return reduce::volumeOf(std::make_shared<PlainSource>(components()));
  }
  std::vector<double> fetch() const
  {
    mirror.fetchTo(field.memory.get());
    return valuesOf(field);
  }

  Field field;
  Mirror mirror;
};

/// Calls `visit` with the number of each line, and the places of its values.
template <class Visit>
void forEachLine(const Index3& size, int axis, Visit visit)
{
  Index3 section = size;
  section[axis] = 1;
  std::vector<Index> places(size[axis]);
  for (Index line = 0; line < product(section); ++line)
  {
    for (Index3 position = unflatten(line, section); position[axis] < size[axis]; ++position[axis])
    {
      places[position[axis]] = flatten(position, size);
    }
    visit(line, places);
  }
}

class Analysis : public BackendTest
{
protected:
  /// Small whole numbers, so that every sum is exact in any order.
  Resident drawn(const Shape& shape, int highest = 120)
  {
    Field field(shape);
    onValues(field, [&](auto* first)
      { std::generate_n(first, field.count(), [&] { return draw(0, highest); }); });
    return { space(), std::move(field) };
  }

  static Resident resultOf(Operation operation, ScalarType type, const Index3& size)
  {
    return { space(), Field({ reduce::resultTypeOf(operation, type), size }) };
  }

  /// Calls `check` with inputs of every shape and type, of which some have a fill value.
  template <class Check>
  void forEachInput(Check check)
  {
    for (const Index3& size : kShapes)
    {
      for (const ScalarType type : kTypes)
      {
        SCOPED_TRACE(
          ::testing::PrintToString(size) + " of type " + std::to_string(static_cast<int>(type)));
        check(drawn({ type, size }), draw(0, 2) ? -1 : kFill);
      }
    }
  }
};

TEST_P(Analysis, ReducesAnyShape)
{
  forEachInput(
    [&](const Resident& input, double fill)
    {
      const auto found =
        reduce::reduce({ input.volume() }, { { fill } }, { 10, 50 }, GetParam()).summaries.front();
      const std::vector<double> values = valuesOf(input.field);
      Index count = 0;
      Index inRange = 0;
      double sum = 0;
      for (const double value : values)
      {
        count += value != fill;
        inRange += value >= 10 && value <= 50;
        sum += value != fill ? value : 0;
      }
      EXPECT_EQ(found.count, count);
      EXPECT_EQ(found.inRange, inRange);
      EXPECT_EQ(found.realSum + static_cast<double>(found.wholeSum), sum);
      EXPECT_EQ(found.integral, sum);
      EXPECT_EQ(
        found.lowest.place, std::min_element(values.begin(), values.end()) - values.begin());
      EXPECT_EQ(
        found.highest.place, std::max_element(values.begin(), values.end()) - values.begin());
    });
}

TEST_P(Analysis, ProjectsAnyShape)
{
  forEachInput(
    [&](const Resident& input, double fill)
    {
      const Shape& shape = input.field.shape;
      const std::vector<double> values = valuesOf(input.field);
      for (int axis = 0; axis < 3; ++axis)
      {
        Index3 size = shape.size;
        size[axis] = 1;
        const auto project = [&](Operation operation)
        {
          const Resident result = resultOf(operation, shape.type, size);
          const Resident isEmpty = resultOf(Operation::Any, shape.type, size);
          reduce::project(input.volume(), { axis, operation, { 120, 999 }, 0, { { fill } } },
            result.components(), isEmpty.components(), GetParam());
          return result.fetch();
        };
        const auto sums = project(Operation::Sum);
        const auto integrals = project(Operation::Integral);
        const auto winners = project(Operation::ArgMax);
        const auto anys = project(Operation::Any);
        Index wrong = 0;
        forEachLine(shape.size, axis,
          [&](Index line, const std::vector<Index>& places)
          {
            double sum = 0;
            Index winner = -1;
            for (Index step = 0; step < shape.size[axis]; ++step)
            {
              const double value = values[places[step]];
              sum += value != fill ? value : 0;
              winner =
                value != fill && (winner < 0 || value > values[places[winner]]) ? step : winner;
            }
            wrong += winners[line] != static_cast<double>(winner);
            wrong += winner >= 0 &&
              (sums[line] != sum || integrals[line] != sum ||
                anys[line] != (values[places[winner]] == 120));
          });
        EXPECT_EQ(wrong, 0) << "along axis " << axis;
      }
    });
}

TEST_P(Analysis, ScansAnyShape)
{
  forEachInput(
    [&](const Resident& input, double fill)
    {
      const Shape& shape = input.field.shape;
      const std::vector<double> values = valuesOf(input.field);
      const Resident weights = drawn({ ScalarType::UInt8, shape.size }, 1);
      const std::vector<double> factors = valuesOf(weights.field);
      for (const int axis : { 0, 1, 2, 4 })
      {
        constexpr Operation kOperations[] = { Operation::Sum, Operation::Max,
          Operation::SumProduct };
        reduce::ScanRequest request{ static_cast<reduce::ScanAxis>(axis), kOperations[draw(0, 2)],
          draw(0, 1) == 1, draw(0, 1) == 1, { { fill } } };
        request.isExclusive &= request.operation != Operation::Max;
        request.factors = request.operation == Operation::SumProduct
          ? std::optional(weights.volume())
          : std::nullopt;
        const Resident result = resultOf(request.operation, shape.type, shape.size);
        reduce::scan(input.volume(), request, result.components(), nullptr, GetParam());
        const std::vector<double> found = result.fetch();
        Index wrong = 0;
        forEachLine(axis == 4 ? Index3{ product(shape.size), 1, 1 } : shape.size, axis % 4,
          [&](Index /*line*/, const std::vector<Index>& places)
          {
            double state = 0;
            for (std::size_t step = 0; step < places.size(); ++step)
            {
              const Index place = places[request.isReversed ? places.size() - 1 - step : step];
              if (const double value = values[place]; value != fill)
              {
                const double next = request.operation == Operation::Max
                  ? std::max(state, value)
                  : value + (request.factors ? factors[place] : 1) * state;
                const double expected = request.isExclusive ? state : next;
                wrong += found[place] !=
                  (result.field.shape.type == ScalarType::Float32 ? static_cast<float>(expected)
                                                                  : expected);
                state = next;
              }
            }
          });
        EXPECT_EQ(wrong, 0) << "axis " << axis << ", operation "
                            << static_cast<int>(request.operation);
      }
    });
}

TEST_P(Analysis, ScansALineOfThousandsOfTiles)
{
  const Resident input = drawn({ ScalarType::Int16, { 9'000'001, 1, 1 } });
  const Resident result = resultOf(Operation::Sum, ScalarType::Int16, input.field.shape.size);
  reduce::scan(input.volume(), { reduce::ScanAxis::X, Operation::Sum }, result.components(),
    nullptr, GetParam());
  std::vector<double> expected = valuesOf(input.field);
  std::partial_sum(expected.begin(), expected.end(), expected.begin());
  EXPECT_TRUE(result.fetch() == expected);
}

TEST_P(Analysis, SumsRepeatExactlyOnAnyNumberOfThreads)
{
  for (const Index3& size : { Index3{ 2'000'003, 1, 1 }, Index3{ 130, 120, 110 } })
  {
    const Resident input(space(), generate({ ScalarType::Float64, size }, Pattern::Spiky, 1));
    const auto onHost = reduce::volumeOf(std::make_shared<PlainSource>(input.field.components()));
    const auto sumsOn = [&](const char* threads)
    {
      setenv("VOLUMEKERNELS_THREADS", threads, 1);
      const Resident result = resultOf(Operation::Sum, ScalarType::Float64, size);
      std::vector<double> sums;
      for (const reduce::Volume& volume : { input.volume(), onHost })
      {
        reduce::scan(volume, { reduce::ScanAxis::Flat, Operation::Sum }, result.components(),
          nullptr, GetParam());
        const std::vector<double> running = result.fetch();
        sums.insert(sums.end(), running.begin(), running.end());
        const reduce::Reduction all = reduce::reduce({ volume }, {}, {}, GetParam());
        sums.insert(sums.end(), { all.summaries.front().realSum, all.deviations.front() });
      }
      unsetenv("VOLUMEKERNELS_THREADS");
      return sums;
    };
    EXPECT_TRUE(sumsOn("1") == sumsOn("7"));
  }
}

/// 1e6 - 1 and 1e6 + 1 in turn, and a sixteenth more in every fourth place.
class NearAMillion : public Source
{
public:
  using Source::Source;
  Index storedBytes() const override { return 0; }
  double bytesPerCoreSecond() const override { return 1e9; }
  Components read(const Box& box, Stage& stage) const override
  {
    return stage.input(
      shape().withSize(box.size), [&](const Components& values) { readInto(box, stage, values); });
  }
  void readInto(const Box& box, Stage& /*stage*/, const Components& destination) const override
  {
    constexpr float kValues[] = { 1e6F - 1, 1e6F + 1, 1e6F - 1, 1e6F + 1.0625F };
    for (Index place = 0; place < product(box.size); place += 4)
    {
      std::copy_n(kValues, 4, destination.front().at<float>({ place, 0, 0 }));
    }
  }
};

TEST_P(Analysis, SumsABillionValuesNearAMillion)
{
  const auto source =
    std::make_shared<NearAMillion>(Shape{ ScalarType::Float32, { 1000, 1000, 1000 } });
  const reduce::Reduction found = reduce::reduce({ reduce::volumeOf(source) }, {}, {}, GetParam());
  const double offset = 0.0625 / 4;
  EXPECT_EQ(found.summaries.front().realSum, 1e9 * (1e6 + offset));
  EXPECT_NEAR(
    found.deviations.front(), std::sqrt((3 + 1.0625 * 1.0625) / 4 - offset * offset), 1e-12);
}

VKERN_TEST_ON_BOTH_BACKENDS(Analysis);

} // namespace
} // namespace vkern::testing
