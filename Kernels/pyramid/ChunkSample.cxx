#include "pyramid/ChunkSample.h"

#include "core/Overlaps.h"
#include "measure/FillFinder.h"
#include "pyramid/PyramidArray.h"
#include "source/JoinedSource.h"

#include <cmath>
#include <cstring>
#include <map>

namespace vkern::pyramid
{
namespace
{

using Survey = ChunkSample::Survey;

constexpr Index kFewestChunks = 4;

// Probing goes on until this many probes have met a change, which takes longer in emptier chunks.
constexpr std::size_t kProbes = 256;
constexpr std::uint32_t kMostTries = 8192;

// A chunk's index and lanes cost about this much, however thin or smooth it is.
constexpr double kBitsPerChunk = 2000;
constexpr double kMostBitsPerValue = 20;

// At a wide bound the coarse levels take most of the bits, and neighbours tell little about them.
// These two numbers and kBitsPerChunk were fitted to the chunks of 16 real fields.
constexpr Index kCoarseStride = 4;
constexpr double kCoarseWeight = 0.25;

/// A chunk, or what this rank has of it.
struct Unit
{
  Shape shape;
  std::vector<Piece> parts; // in its own indices
};

/// Adds the chunks that `parts` of an array of `shape` touch.
void addUnits(const std::vector<Piece>& parts, const Shape& shape, std::vector<Unit>& units)
{
  // A last chunk of thickness one would lose an axis on its own, so it stays with the one before.
  ChunkGrid grid = PyramidArray::chunksOf(shape.size);
  grid.size = perAxis([&](int axis) { return std::max<Index>(shape.size[axis] - 1, 1); });
  const auto boxOf = [&](Index chunk)
  {
    return boxSpanning(
      [&, box = grid[chunk]](int axis)
      {
        return std::pair(
          box.origin[axis], box.end(axis) < grid.size[axis] ? box.end(axis) : shape.size[axis]);
      });
  };
  const std::vector<Box> boxes = generated(grid.count(), boxOf);
  std::map<std::size_t, std::vector<Piece>> ofChunks;
  for (const auto& [chunk, part] : overlapsBetween(boxes, mapped(parts, &Piece::placed)))
  {
    ofChunks[chunk].push_back(parts[part].intersection(boxes[chunk]));
  }
  const auto add = [&](const std::vector<Piece>& own)
  {
    const Box box = boundsOf(mapped(own, &Piece::placed));
    units.push_back({ shape.withSize(box.size),
      mapped(own, [&](const Piece& part) { return part.relativeTo(box.origin); }) });
  };
  for (const auto& [chunk, own] : ofChunks)
  {
    if (const std::vector<Box> placed = mapped(own, &Piece::placed); fill(placed, boundsOf(placed)))
    {
      add(own);
      continue;
    }
    std::for_each(own.begin(), own.end(), [&](const Piece& part) { add({ part }); });
  }
}

std::vector<Unit> unitsOf(const std::vector<Piece>& pieces, const ArrayLayout& layout)
{
  std::vector<Unit> units;
  if (!layout.extents.empty())
  {
    addUnits(layout.partsHere(), pieces.front().values->shape().withSize(layout.whole.size), units);
    return units;
  }
  for (const Piece& piece : ArrayLayout(pieces, {}).partsHere())
  {
    addUnits({ piece }, piece.values->shape(), units);
  }
  return units;
}

template <class Real>
bool isConstant(const View& view)
{
  using Word = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  const Word first = *view.at<Word>({});
  Word differences = 0;
  forEachRow<Word, Word>(view, view,
    [&](const Word* row, Index stride, const Word*, Index, Index length)
    {
      Word own = 0;
      for (Index x = 0, end = differences == 0 ? length : 0; x < end; ++x)
      {
        own |= row[stride == 1 ? x : x * stride] ^ first;
      }
      differences |= own;
    });
  return differences == 0;
}

using Line = std::array<double, 4>;

/// Returns zero for values that lie on a parabola.
double roughnessOf(const Line& line)
{
  return std::abs((line[0] - line[3]) / 4 + (line[2] - line[1]) * 0.75);
}

template <class Real>
Survey surveyOf(const Components& values)
{
  const Index3& size = values.front().size;
  Survey survey;
  if (allOf(values, isConstant<Real>))
  {
    return survey;
  }
  const auto longest = std::max_element(size.begin(), size.end()) - size.begin();
  std::uint32_t tries = 0;
  for (; tries < kMostTries && survey.probes.size() < kProbes; ++tries)
  {
    // These steps, as shares of 2^32, spread any number of points evenly over a cube.
    constexpr std::uint32_t kSteps[] = { 0xd1b54a33, 0xabc98389, 0x8cb92ba7 };
    const Index3 middle =
      perAxis([&](int axis) { return Index{ tries * kSteps[axis] } * size[axis] >> 32; });
    const auto along = size[tries % 3] >= 4 ? tries % 3 : longest;
    const auto component = static_cast<int>(tries / 3 % values.size());
    const auto lineWith = [&](Index stride)
    {
      const Index last = size[along] - 1;
      const Index first = std::clamp<Index>(last - 3 * stride, 0, middle[along]);
      Line line{};
      Index3 place = middle;
      for (Index step = 0; step < 4; ++step)
      {
        place[along] = std::min(first + step * stride, last);
        const double value = *values[component].template at<Real>(place);
        line[step] = std::isfinite(value) ? value : std::numeric_limits<float>::max();
      }
      return line;
    };
    if (const Line row = lineWith(1); row[0] != row[1] || row[1] != row[2] || row[2] != row[3])
    {
      survey.probes.push_back({ roughnessOf(row), roughnessOf(lineWith(kCoarseStride)),
        std::max(std::abs(row[0] / 2 + row[3] / 2), std::abs(row[1] / 2 + row[2] / 2)),
        component });
    }
  }
  survey.valuesPerProbe = realProduct(size) * static_cast<double>(values.size()) / tries;
  return survey;
}

/// The real bits and squared errors of a chunk are about proportional to these.
struct Cost
{
  Cost(const Survey& survey, const std::optional<Plan>& plan)
  {
    for (const auto& [roughness, coarseRoughness, magnitude, component] : survey.probes)
    {
      double step = magnitude * std::numeric_limits<float>::epsilon();
      if (plan)
      {
        const Limits& limits = plan->codings[component].limits;
        step = limits.share > 0
          ? std::min(limits.bound, std::max(limits.share * magnitude, limits.noiseFloor))
          : limits.bound;
        error += plan->bound > 0 ? survey.valuesPerProbe * std::pow(step / plan->bound, 2) : 0;
        step = std::max(step, limits.isWhole ? 0.5 : 0);
      }
      const auto bitsFor = [step](double change)
      { return change > 0 ? std::fmin(std::log2(1 + change / step), kMostBitsPerValue) : 0; };
      bits +=
        survey.valuesPerProbe * (bitsFor(roughness) + kCoarseWeight * bitsFor(coarseRoughness));
    }
  }

  double bits = kBitsPerChunk;
  double error = bits * std::numeric_limits<float>::epsilon();
};

/// Returns a plain copy, which is quick to code again and again.
Stratum copyOf(const Unit& unit, double weight)
{
  const auto bytesOf = [&](const Shape& shape, const std::vector<Piece>& parts)
  {
    std::vector<std::byte> bytes(shape.bytes());
    JoinedSource::of(shape, parts)
      ->expand({ {}, shape.size }, interleaved(bytes.data(), shape), Backend::Cpu);
    return bytes;
  };
  Stratum stratum = stratumOf(bytesOf(unit.shape, unit.parts), unit.shape);
  stratum.byteWeight = stratum.errorWeight = weight;
  std::vector<Piece> flags =
    filtered(unit.parts, [](const Piece& part) { return part.blanks.flags; });
  for (Piece& part : flags)
  {
    stratum.piece.blanks.bits |= part.blanks.bits;
    part.values = part.flags();
  }
  if (!flags.empty())
  {
    const auto memory = std::make_shared<std::vector<std::byte>>(
      bytesOf({ ScalarType::UInt8, unit.shape.size }, flags));
    stratum.piece.blanks.flags = reinterpret_cast<const std::uint8_t*>(memory->data());
    stratum.flags = memory;
  }
  return stratum;
}

} // namespace

ChunkSample::ChunkSample(const std::vector<Piece>& pieces, const ArrayLayout& layout,
  Index sampledValues, const std::optional<Plan>& typical)
{
  const std::vector<Unit> units = unitsOf(pieces, layout);
  const auto valuesIn = [](const Unit& unit)
  { return product(unit.shape.size) * unit.shape.components; };
  if (sumOf(units, valuesIn) <= sampledValues)
  {
    fixed_ = mapped(units, [](const Unit& unit) { return copyOf(unit, 1); });
    return;
  }

  std::vector<Survey> surveys(units.size());
  std::vector<double> costs(units.size());
  std::vector<int> kinds(units.size()); // of the first value
  forEachTile(Backend::Cpu, static_cast<Index>(units.size()), {},
    [&](Index index, Stage& stage)
    {
      Shape shape = units[index].shape;
      shape.type = searchable(units[index].parts.front().values)->shape().type;
      const Components values =
        joinedAs(shape, units[index].parts, true)->read({ {}, shape.size }, stage);
      visitFloating(shape.type,
        [&](auto zero)
        {
          surveys[index] = surveyOf<decltype(zero)>(values);
          kinds[index] = std::fpclassify(*values.front().at<decltype(zero)>({}));
        });
      costs[index] = Cost(surveys[index], typical).bits;
    });

  std::map<std::pair<Index3, int>, std::vector<std::size_t>> constant;
  std::vector<std::size_t> varied;
  Index largest = 1;
  for (std::size_t index = 0; index < units.size(); ++index)
  {
    const bool varies = surveys[index].valuesPerProbe > 0;
    (varies ? varied : constant[{ units[index].shape.size, kinds[index] }]).push_back(index);
    largest = std::max(largest, valuesIn(units[index]));
  }
  for (const auto& [kind, alike] : constant)
  {
    fixed_.push_back(copyOf(units[alike[alike.size() / 2]], static_cast<double>(alike.size())));
  }

  // The chunks are laid end to end by their costs, and one is drawn at every equal step. A chunk
  // that is longer than a step stands only for itself.
  std::sort(varied.begin(), varied.end(), [&](std::size_t first, std::size_t second)
    { return std::pair(costs[first], first) < std::pair(costs[second], second); });
  auto draws = static_cast<double>(std::max(sampledValues / largest, kFewestChunks));
  const std::vector<double> starts =
    offsetsOf(varied, [&](std::size_t index) { return costs[index]; });
  for (; !varied.empty() && costs[varied.back()] * draws >= starts[varied.size()];
    varied.pop_back())
  {
    fixed_.push_back(copyOf(units[varied.back()], 1));
    draws = std::max(draws - 1, 1.0);
  }
  const double step = starts[varied.size()] / draws;
  for (std::size_t place = 0; place < varied.size(); ++place)
  {
    const std::size_t index = varied[place];
    if (starts[place + 1] > (static_cast<double>(drawn_.size()) + 0.5) * step)
    {
      drawn_.push_back(copyOf(units[index], step / costs[index]));
      ofDrawn_.push_back(surveys[index]);
    }
    others_.push_back(std::move(surveys[index]));
  }
}

std::vector<Stratum> ChunkSample::strataFor(const std::optional<Plan>& plan) const
{
  const auto costsOf = [&](const std::vector<Survey>& surveys)
  { return mapped(surveys, [&](const Survey& survey) { return Cost(survey, plan); }); };
  const std::vector<Cost> ofAll = costsOf(others_);
  const std::vector<Cost> ofDrawn = costsOf(ofDrawn_);

  // The weights are scaled until they give the rough costs of all chunks.
  std::vector<Stratum> strata = drawn_;
  for (const auto& [cost, weight] : { std::pair(&Cost::bits, &Stratum::byteWeight),
         std::pair(&Cost::error, &Stratum::errorWeight) })
  {
    double weighted = 0;
    for (std::size_t index = 0; index < strata.size(); ++index)
    {
      weighted += strata[index].*weight * ofDrawn[index].*cost;
    }
    for (Stratum& stratum : strata)
    {
      stratum.*weight *= sumOf(ofAll, cost) / weighted;
    }
  }
  append(strata, fixed_);
  return strata;
}

} // namespace vkern::pyramid
