// Prints the speed of the kernels beside their peers'. See docs/speed.md.
#include "Benchmark/AnalysisRows.h"
#include "Benchmark/BoundRows.h"
#include "Benchmark/SparseRows.h"
#include "Benchmark/ZfpRows.h"
#include "Support/Kolmogorov.h"
#include "exec/Gpu.h"
#include "exec/TileLoop.h"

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
using zfp::Mode;

constexpr const char* kUsage = R"(usage: VolumeKernelsBenchmark [OPTION]... [VOLUME.nhdr]...
  --zfp LIBRARY   a libzfp to compare with, which may have CUDA; repeat it for several
  --cuszp LIBRARY a cuSZp to compare Error Bound with
  --fsz LIBRARY   likewise an FSZ
  --torch PYTHON  an interpreter with PyTorch, to compare dense to sparse with
  --vdb PYTHON    likewise with pyopenvdb
  --only TEXT     just the rows whose table and name hold TEXT; repeatable. The tables are device,
                  analysis, host, core, sparsify and insert
)";

struct Options
{
  std::vector<testing::LibZfp> zfp;
  BoundPeers boundPeers;
  SparsePeers sparsePeers;
  std::vector<std::string> filters;
  std::vector<std::filesystem::path> files;

  bool wants(const std::string& row) const
  {
    const auto matches = [&](const std::string& filter)
    { return row.find(filter) != std::string::npos; };
    return filters.empty() || std::any_of(filters.begin(), filters.end(), matches);
  }
};

using Requests = std::vector<zfp::Request>;

zfp::Request rate(double bits)
{
  return { Mode::FixedRate, bits };
}

zfp::Request absoluteBound()
{
  return { Mode::ErrorBound, 1e-3, false };
}

std::string nameOf(const zfp::Request& request)
{
  constexpr const char* kModes[] = { "bound ", "rate ", "accuracy ", "precision " };
  if (request.mode == Mode::Lossless)
  {
    return "lossless";
  }
  std::ostringstream name;
  name << kModes[static_cast<int>(request.mode)] << request.parameter
       << (request.mode == Mode::ErrorBound && request.isRelative ? " of the range" : "");
  return name.str();
}

struct Input
{
  std::string name;
  std::function<Field()> make;
  Requests requests;
};

Input generated(Pattern pattern, ScalarType type, const Index3& size,
  Requests requests = { rate(8), absoluteBound() })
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
  return { name.str(), [=] { return generate({ type, size }, pattern, 1); }, std::move(requests) };
}

/// Every kind of input at about `side` cubed values, then the small ones and the files.
std::vector<Input> variedInputs(Index side, const Options& options)
{
  const Index3 cube{ side, side, side };
  std::vector<Input> inputs{
    { "Kolmogorov float32 " + std::to_string(side) + "^3",
      [side] { return testing::kolmogorovCube(side, 1); },
      { rate(8), { Mode::FixedAccuracy, 1e-3 }, absoluteBound() } },
    generated(Pattern::Turbulent, ScalarType::Float32, cube,
      { rate(8), rate(1), rate(2), rate(4), rate(16), rate(1.3), { Mode::FixedAccuracy, 1e-3 },
        { Mode::FixedPrecision, 16 }, absoluteBound(), { Mode::Lossless } }),
    generated(Pattern::Turbulent, ScalarType::Float64, cube),
    generated(Pattern::Turbulent, ScalarType::Int32, cube, { rate(8), { Mode::Lossless } }),
    generated(Pattern::Turbulent, ScalarType::Float32, { 32 * side, side * side / 32, 1 }),
    generated(Pattern::Turbulent, ScalarType::Float32, { side * side * side, 1, 1 }),
    generated(
      Pattern::Turbulent, ScalarType::Float32, { side - 1, side - 3, side - 5 }, { rate(8) }),
    generated(Pattern::Smooth, ScalarType::Float32, cube),
    generated(Pattern::Noise, ScalarType::Float32, cube, { rate(8) }),
    generated(Pattern::MostlyZero, ScalarType::Float32, cube),
    generated(
      Pattern::Turbulent, ScalarType::Float32, { side / 6, side / 6, side / 6 }, { rate(8) }),
  };
  for (const std::filesystem::path& file : options.files)
  {
    inputs.push_back(
      { file.stem().string(), [file] { return testing::readNrrd(file); }, { rate(8) } });
  }
  return inputs;
}

void printTable(const std::string& table, const std::string& title,
  const std::vector<Input>& inputs, const Options& options,
  const std::function<void(const Field&, const Request&, const std::string&)>& print)
{
  bool hasHeading = false;
  for (const Input& input : inputs)
  {
    std::optional<Field> field;
    for (const zfp::Request& request : input.requests)
    {
      const std::string name = input.name + ", " + nameOf(request);
      if (!options.wants(table + ' ' + name))
      {
        continue;
      }
      if (!std::exchange(hasHeading, true))
      {
        printHeading(title);
      }
      print(field ? *field : field.emplace(input.make()), request, name);
    }
  }
}

void run(const Options& options)
{
  if (gpu::whyUnavailable().empty())
  {
    const double copySpeed = measureCopySpeed();
    printTable("device",
      "Data on the GPU, beside cuZFP, cuSZp or FSZ. A copy moves " +
        std::to_string(static_cast<int>(copySpeed)) + " GB/s",
      variedInputs(768, options), options,
      [&](const Field& field, const Request& request, const std::string& name)
      {
        request.isBounded()
          ? printBoundOnDevice(field, request, name, options.boundPeers, copySpeed)
          : ZfpRows(options.zfp, field, request, name).printOnDevice(copySpeed);
      });
    printAnalysisRows(copySpeed, [&](const std::string& row) { return options.wants(row); });
  }
  else
  {
    std::cout << "No GPU rows: " << gpu::whyUnavailable() << '\n';
  }
  printTable("host",
    "Data in host memory on " + std::to_string(threadCount()) + " cores, beside cuZFP at rate 8",
    { generated(Pattern::Turbulent, ScalarType::Float32, { 512, 512, 512 },
      { rate(8), {}, { Mode::Lossless } }) },
    options, [&](const Field& field, const Request& request, const std::string& name)
    { ZfpRows(options.zfp, field, request, name).printFromHost(); });
  printTable("core", "One CPU core, beside libzfp", variedInputs(192, options), options,
    [&](const Field& field, const Request& request, const std::string& name)
    {
      request.isBounded() ? printBoundOnOneCore(field, request, name)
                          : ZfpRows(options.zfp, field, request, name).printOnOneCore();
    });
  printSparseRows([&](const std::string& row) { return options.wants(row); }, options.sparsePeers);
}

Options parse(int argc, char** argv)
{
  const option known[] = { { "zfp", required_argument, nullptr, 'z' },
    { "cuszp", required_argument, nullptr, 's' }, { "fsz", required_argument, nullptr, 'f' },
    { "vdb", required_argument, nullptr, 'v' }, { "torch", required_argument, nullptr, 't' },
    { "only", required_argument, nullptr, 'o' }, {} };
  Options options;
  for (int found = 0; (found = getopt_long(argc, argv, "", known, nullptr)) != -1;)
  {
    if (found == 'z')
    {
      options.zfp.emplace_back(optarg);
    }
    else if (found == 's')
    {
      options.boundPeers.cuSZp.emplace(optarg);
    }
    else if (found == 'f')
    {
      options.boundPeers.fsz.emplace(optarg);
    }
    else if (found == 't')
    {
      options.sparsePeers.torch = optarg;
    }
    else if (found == 'v')
    {
      options.sparsePeers.openVdb = optarg;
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
  if (options.zfp.empty())
  {
    options.zfp.emplace_back();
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
