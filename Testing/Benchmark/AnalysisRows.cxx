#include "Benchmark/AnalysisRows.h"

#include "Benchmark/CubPeers.h"
#include "Benchmark/Table.h"
#include "Support/Field.h"
#include "Support/Mirror.h"
#include "scan/Scan.h"

#include <cmath>
#include <random>

namespace vkern::benchmark
{
namespace
{

using reduce::Operation;
using testing::Field;
using testing::Mirror;

constexpr int kRepeats = 15;
constexpr const char* kAxes[] = { "X", "Y", "Z", "XYZ", "Flat" };
constexpr const char* kOperations[] = { "Sum", "Mean", "Integral", "Min", "Max", "ArgMin", "ArgMax",
  "Any", "All", "Product", "Sum Product" };

enum class Filter : std::uint8_t
{
  Reduce,
  Project,
  Scan
};

struct Work
{
  Filter filter;
  int axis = 0;
  Operation operation = Operation::Sum;

  std::string name() const
  {
    const std::string how =
      std::string(kOperations[static_cast<int>(operation)]) + " along " + kAxes[axis];
    return filter == Filter::Reduce ? "reduce"
                                    : (filter == Filter::Project ? "project " : "scan ") + how;
  }
};

/// Noise: from a half to one, which keeps products in range, or whole numbers below 251.
Field noiseOf(const Shape& shape)
{
  constexpr Index kTile = 1 << 20;
  Field field(shape);
  forEachTile(Backend::Cpu, ceilDiv(field.count(), kTile), {},
    [&](Index tile, Stage& /*stage*/)
    {
      std::mt19937_64 random(tile);
      visit(shape.type,
        [&](auto zero)
        {
          std::generate_n(static_cast<decltype(zero)*>(field.memory.get()) + tile * kTile,
            std::min(kTile, field.count() - tile * kTile),
            [&] { return isFloating(shape.type) ? 1 - 0x1p-65 * random() : random() % 251; });
        });
    });
  return field;
}

class Input
{
public:
  explicit Input(const Shape& shape)
    : field_(noiseOf(shape))
    , values_(Space::Device, field_.memory.get(), shape.bytes())
    , factors_(Space::Device, field_.memory.get(), shape.bytes())
  {
  }

  void printRow(const std::string& name, const Work& work, double copySpeed) const
  {
    const Shape& input = field_.shape;
    Shape output{ reduce::resultTypeOf(work.operation, input.type), input.size };
    output.size[work.axis % 3] = work.filter == Filter::Scan ? input.size[work.axis % 3] : 1;
    output = work.filter == Filter::Reduce ? Shape{ ScalarType::Float64, { 1, 1, 1 } } : output;
    const Shape flags{ ScalarType::UInt8,
      work.filter == Filter::Project ? output.size : Index3{ 1, 1, 1 } };

    const Field expected(output);
    const Field isEmpty(flags);
    const double deviation =
      run(work, field_.view(), field_.view(), expected.components(), isEmpty.components());
    const Buffer result = testing::allocateIn(Space::Device, output.bytes());
    const Mirror isEmptyThere(Space::Device, isEmpty.memory.get(), flags.bytes());
    double found = 0;
    const double speed = gigabytesPerSecond(input.bytes(), kRepeats,
      [&]
      {
        found = run(work, values_.of(field_.view()), factors_.of(field_.view()),
          interleaved(result.get(), output, Space::Device), { isEmptyThere.of(isEmpty.view()) });
      });
    require(std::abs(found - deviation) <= 1e-9 * deviation &&
        (work.filter == Filter::Reduce || agrees(result.get(), expected)),
      name);

    const Index moved =
      input.bytes() * (work.operation == Operation::SumProduct ? 2 : 1) + output.bytes();
    const double peer = input.type == ScalarType::Float32 ? timeCub(work, result.get()) : 0;
    std::printf("| %s |", name.c_str());
    printCell(speed);
    printCell(peer);
    peer > 0 ? std::printf(" %.0f%% |", 100 * speed / peer) : std::printf(" |");
    std::printf(" %.0f%% |\n",
      100 * speed / copySpeed * static_cast<double>(moved) / static_cast<double>(input.bytes()));
    std::fflush(stdout);
  }

private:
  /// Returns a reduction's deviation, or zero.
  static double run(const Work& work, const View& values, const View& factors,
    const Components& result, const Components& isEmpty)
  {
    const auto volumeOf = [](const View& view)
    {
      reduce::Volume volume = reduce::volumeOf(std::make_shared<PlainSource>(Components{ view }));
      for (int axis = 0; axis < 3; ++axis)
      {
        volume.spacing[axis] = view.size[axis] > 1
          ? reduce::Spacing{ false, view.size[axis] - 1, 0.5 }
          : reduce::Spacing{};
      }
      return volume;
    };
    const Backend backend = values.space == Space::Device ? Backend::Gpu : Backend::Cpu;
    const reduce::Range range{ 0.7, 0.7001 };
    if (work.filter == Filter::Reduce)
    {
      return reduce::reduce({ volumeOf(values) }, {}, range, backend).deviations.front();
    }
    if (work.filter == Filter::Project)
    {
      reduce::project(
        volumeOf(values), { work.axis, work.operation, range }, result, isEmpty, backend);
      return 0;
    }
    reduce::ScanRequest request{ static_cast<reduce::ScanAxis>(work.axis), work.operation };
    request.factors =
      work.operation == Operation::SumProduct ? std::optional(volumeOf(factors)) : std::nullopt;
    reduce::scan(volumeOf(values), request, result, nullptr, backend);
    return 0;
  }

  /// At the last place, and at a thousand others.
  static bool agrees(const void* onDevice, const Field& expected)
  {
    return visit(expected.shape.type,
      [&](auto found)
      {
        using T = decltype(found);
        std::mt19937_64 random(1);
        Index place = expected.count() - 1;
        for (int sample = 0; sample < 1000;
          ++sample, place = static_cast<Index>(random() % expected.count()))
        {
          testing::transfer(
            Space::Device, &found, static_cast<const T*>(onDevice) + place, sizeof(T));
          const auto wanted =
            static_cast<double>(static_cast<const T*>(expected.memory.get())[place]);
          if (!(std::abs(static_cast<double>(found) - wanted) <= 1e-6 * wanted + 1e-40))
          {
            return false;
          }
        }
        return true;
      });
  }

  double timeCub(const Work& work, void* result) const
  {
    const auto* values = static_cast<const float*>(values_.of(field_.view()).data);
    return gigabytesPerSecond(field_.shape.bytes(), kRepeats,
      [&]
      {
        if constexpr (gpu::kBuilt)
        {
          work.filter == Filter::Scan
            ? scanWithCub(values, static_cast<float*>(result), field_.count())
            : static_cast<void>(sumWithCub(values, field_.count()));
        }
      });
  }

  Field field_;
  Mirror values_;
  Mirror factors_;
};

std::vector<Work> everyAxis(
  std::vector<Work> works, Filter filter, std::initializer_list<Operation> operations)
{
  for (const Operation operation : operations)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      works.push_back({ filter, axis, operation });
    }
  }
  return works;
}

struct Rows
{
  std::string type;
  Shape shape;
  std::vector<Work> works;
};

std::vector<Rows> allRows()
{
  using Op = Operation;
  constexpr Index3 kCube{ 768, 768, 768 };
  const auto floats = [](const Index3& size, std::vector<Work> works)
  { return Rows{ "float32", { ScalarType::Float32, size }, std::move(works) }; };
  const auto along = [](int axis)
  {
    return std::vector<Work>{ { Filter::Reduce }, { Filter::Project, axis },
      { Filter::Scan, axis } };
  };
  const std::vector<Work> extremes =
    everyAxis({ { Filter::Reduce } }, Filter::Project, { Op::ArgMin });
  const std::vector<Work> sums = everyAxis(
    everyAxis({ { Filter::Reduce } }, Filter::Project, { Op::Sum }), Filter::Scan, { Op::Sum });

  std::vector<Work> all = everyAxis(
    { { Filter::Reduce } }, Filter::Project, { Op::Sum, Op::Integral, Op::ArgMin, Op::Any });
  all =
    everyAxis(all, Filter::Scan, { Op::Sum, Op::Product, Op::Max, Op::Integral, Op::SumProduct });
  all.insert(
    all.end(), { { Filter::Scan, 4 }, { Filter::Scan, 4, Op::SumProduct }, { Filter::Scan, 3 } });
  return { floats(kCube, all), floats({ 767, 765, 763 }, sums), floats({ 1 << 26, 3, 2 }, along(0)),
    floats({ 4, 4, 1 << 24 }, along(2)), floats({ 8, 8192, 4096 }, along(0)),
    floats({ 8192, 4096, 8 }, along(2)), floats({ 200, 200, 200 }, along(2)),
    { "float64", { ScalarType::Float64, kCube }, sums },
    { "uint8", { ScalarType::UInt8, { 1024, 1024, 1024 } },
      everyAxis(extremes, Filter::Project, { Op::Min }) },
    { "uint8", { ScalarType::UInt8, { 2965, 1987, 127 } }, extremes },
    { "int16", { ScalarType::Int16, kCube }, everyAxis(extremes, Filter::Scan, { Op::Sum }) } };
}

} // namespace

void printAnalysisRows(double copySpeed, const std::function<bool(const std::string&)>& isWanted)
{
  bool hasHeading = false;
  for (const auto& [type, shape, works] : allRows())
  {
    std::optional<Input> input;
    for (const Work& work : works)
    {
      const std::string name = type + ' ' + std::to_string(shape.size[0]) + 'x' +
        std::to_string(shape.size[1]) + 'x' + std::to_string(shape.size[2]) + ", " + work.name();
      if (!isWanted("analysis " + name))
      {
        continue;
      }
      if (!hasHeading)
      {
        std::printf("\n## Analysis on the GPU, beside CUB. A copy moves %.0f GB/s\n\n", copySpeed);
        std::puts("| Work | GB/s | CUB | Of CUB | Of the roof |\n|---|--:|--:|--:|--:|");
        hasHeading = true;
      }
      (input ? *input : input.emplace(shape)).printRow(name, work, copySpeed);
    }
  }
}

} // namespace vkern::benchmark
