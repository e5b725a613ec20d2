// Prints the speed of the kernels beside their peers'. See docs/speed.md.
#include "Benchmark/ZfpRows.h"
#include "runtime/Gpu.h"
#include "runtime/Pipeline.h"

#include <getopt.h>

#include <iostream>
#include <optional>
#include <sstream>
#include <utility>

namespace vkern::benchmark
{
namespace
{

using testing::Field;
using testing::Pattern;

constexpr const char* kUsage = R"(usage: VolumeKernelsBenchmark [OPTION]... [VOLUME.nhdr]...
  --zfp LIBRARY   a libzfp to compare with, which may have CUDA; repeat it for several
  --only TEXT     just the rows whose table (device, host, core) and name hold TEXT; repeatable
)";

struct Options
{
  std::vector<testing::LibZfp> peers;
  std::vector<std::string> filters;
  std::vector<std::filesystem::path> files;
};

struct Input
{
  std::string name;
  std::function<Field()> make;
  std::vector<double> rates{ 8 };
};

Input generated(
  Pattern pattern, ScalarType type, const Index3& size, std::vector<double> rates = { 8 })
{
  constexpr const char* kPatterns[] = { "smooth", "turbulent", "noise", "mostly zero" };
  constexpr const char* kTypes[] = { "int32", "int64", "float32", "float64" };
  std::ostringstream name;
  name << kPatterns[static_cast<int>(pattern)] << ' ' << kTypes[static_cast<int>(type)] << ' '
       << size[0];
  for (int axis = 1; axis < 3 && size[axis] > 1; ++axis)
  {
    name << 'x' << size[axis];
  }
  return { name.str(), [=] { return generate({ type, size }, pattern, 1); }, std::move(rates) };
}

/// Every kind of input at about `side` cubed values, then the small ones and the files.
std::vector<Input> variedInputs(Index side, const Options& options)
{
  const Index3 cube{ side, side, side };
  std::vector<Input> inputs{
    generated(Pattern::Turbulent, ScalarType::Float32, cube, { 8, 1, 2, 4, 16, 1.3 }),
    generated(Pattern::Turbulent, ScalarType::Float64, cube),
    generated(Pattern::Turbulent, ScalarType::Int32, cube),
    generated(Pattern::Turbulent, ScalarType::Float32, { 32 * side, side * side / 32, 1 }),
    generated(Pattern::Turbulent, ScalarType::Float32, { side * side * side, 1, 1 }),
    generated(Pattern::Turbulent, ScalarType::Float32, { side - 1, side - 3, side - 5 }),
    generated(Pattern::Smooth, ScalarType::Float32, cube),
    generated(Pattern::Noise, ScalarType::Float32, cube),
    generated(Pattern::MostlyZero, ScalarType::Float32, cube),
    generated(Pattern::Turbulent, ScalarType::Float32, { side / 6, side / 6, side / 6 }),
  };
  for (const std::filesystem::path& file : options.files)
  {
    inputs.push_back({ file.stem().string(), [file] { return testing::readNrrd(file); } });
  }
  return inputs;
}

void printTable(const std::string& table, const std::string& title,
  const std::vector<Input>& inputs, const Options& options,
  const std::function<void(const ZfpRows&)>& print)
{
  bool hasHeading = false;
  for (const Input& input : inputs)
  {
    std::optional<Field> field;
    for (const double rate : input.rates)
    {
      std::ostringstream name;
      name << input.name << ", rate " << rate;
      const auto matches = [&](const std::string& filter)
      { return (table + ' ' + name.str()).find(filter) != std::string::npos; };
      if (!options.filters.empty() &&
        std::none_of(options.filters.begin(), options.filters.end(), matches))
      {
        continue;
      }
      if (!std::exchange(hasHeading, true))
      {
        printHeading(title);
      }
      print(ZfpRows(options.peers, field ? *field : field.emplace(input.make()), rate, name.str()));
    }
  }
}

void run(const Options& options)
{
  if (gpu::whyUnavailable().empty())
  {
    const double copySpeed = measureCopySpeed();
    printTable("device",
      "Data on the GPU, beside cuZFP. A copy moves " + std::to_string(static_cast<int>(copySpeed)) +
        " GB/s",
      variedInputs(768, options), options,
      [&](const ZfpRows& rows) { rows.printOnDevice(copySpeed); });
  }
  else
  {
    std::cout << "No GPU rows: " << gpu::whyUnavailable() << '\n';
  }
  printTable("host",
    "Data in host memory on " + std::to_string(threadCount()) + " cores, beside cuZFP",
    { generated(Pattern::Turbulent, ScalarType::Float32, { 512, 512, 512 }) }, options,
    &ZfpRows::printFromHost);
  printTable("core", "One CPU core, beside libzfp", variedInputs(192, options), options,
    &ZfpRows::printOnOneCore);
}

Options parse(int argc, char** argv)
{
  const option known[] = { { "zfp", required_argument, nullptr, 'z' },
    { "only", required_argument, nullptr, 'o' }, {} };
  Options options;
  for (int found = 0; (found = getopt_long(argc, argv, "", known, nullptr)) != -1;)
  {
    if (found == 'z')
    {
      options.peers.emplace_back(optarg);
    }
    else if (found == 'o')
    {
      options.filters.emplace_back(optarg);
    }
    else
    {
      throw std::runtime_error(kUsage);
    }
  }
  options.files.assign(argv + optind, argv + argc);
  if (options.peers.empty())
  {
    options.peers.emplace_back();
  }
  return options;
}

} // namespace
} // namespace vkern::benchmark

int main(int argc, char** argv)
{
  try
  {
    vkern::benchmark::run(vkern::benchmark::parse(argc, argv));
    return 0;
  }
  catch (const std::exception& error)
  {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
