#include "reduce/Volume.h"

#include "reduce/SparseWay.h"
#include "runtime/Error.h"
#include "runtime/JoinedSource.h"
#include "zfp/Conversion.h"

#include <cmath>

namespace vkern::reduce
{
namespace
{

constexpr int kMostSentinels = 2;

/// The value of the type that is nearest to `value` in the direction of `toward`, or else the
/// type's last one.
Constant roundedIn(ScalarType type, double value, double toward)
{
  return visit(type,
    [&](auto zero) -> Constant
    {
      using T = decltype(zero);
      if constexpr (std::is_floating_point_v<T>)
      {
        const auto nearest = static_cast<T>(value);
        const bool isBehind = toward > 0 ? nearest < value : nearest > value;
        return { isBehind ? std::nextafter(nearest, static_cast<T>(toward)) : nearest };
      }
      else
      {
        const auto whole =
          static_cast<T>(std::clamp<long double>(toward > 0 ? std::ceil(value) : std::floor(value),
            std::numeric_limits<T>::lowest(), std::numeric_limits<T>::max()));
        return { static_cast<double>(whole), static_cast<std::uint64_t>(whole) };
      }
    });
}

double widthOf(const Spacing& spacing, Index cell)
{
  if (cell < 0 || cell >= spacing.cellCount)
  {
    return 0;
  }
  return spacing.widths.empty() ? spacing.width : spacing.widths[cell];
}

std::shared_ptr<const Source> flagsOf(const Piece& piece)
{
  const Shape shape{ ScalarType::UInt8, piece.values->shape().size };
  return std::make_shared<PlainSource>(
    interleaved(const_cast<std::uint8_t*>(piece.blanks.flags), shape));
}

} // namespace

double Spacing::passedAt(Index place, bool isReversed) const
{
  return isOfCells ? widthOf(*this, place) : widthOf(*this, isReversed ? place : place - 1) / 2;
}

double Spacing::lengthAt(Index place) const
{
  return isOfCells ? widthOf(*this, place) : passedAt(place, false) + passedAt(place, true);
}

Weights Spacing::weights(
  Measure measure, Index first, Index count, bool isReversed, Stage& stage) const
{
  const auto at = [&](Index step)
  {
    const Index place = first + (isReversed ? count - 1 - step : step);
    return measure == Measure::Length ? lengthAt(place) : passedAt(place, isReversed);
  };
  Weights found{ nullptr, at(0), at(count / 2), at(count - 1), count - 1 };
  if (!widths.empty())
  {
    found.table = static_cast<const double*>(stage.input(count * Index{ sizeof(double) },
      [&](void* table)
      {
        for (Index step = 0; step < count; ++step)
        {
          static_cast<double*>(table)[step] = at(step);
        }
      }));
  }
  return found;
}

Volume volumeOf(std::shared_ptr<const Source> values, Blanks blanks)
{
  const Index3 size = values->shape().size;
  return { size, { { std::move(values), { {}, size }, {}, blanks } },
    { { { true, size[0] }, { true, size[1] }, { true, size[2] } } } };
}

Fills listedFills(const Missing& missing, const Shape& shape)
{
  std::vector<double> fills =
    fillsInType(missing.fills, isFloating(shape.type) ? shape.type : ScalarType::Float64);
  if (fills.size() > kMostFills - kMostSentinels)
  {
    throw InputError(
      "FillValues lists more than " + std::to_string(kMostFills - kMostSentinels) + " numbers.");
  }
  const auto isNotHeld = [&](double fill)
  { return roundedIn(shape.type, fill, HUGE_VAL).real != fill; };
  fills.erase(std::remove_if(fills.begin(), fills.end(), isNotHeld), fills.end());
  return Fills(shape.components, fills);
}

bool addSentinelsOf(const std::vector<Volume>& volumes, Fills& fills)
{
  if (!isFloating(volumes.front().shape().type))
  {
    return false;
  }
  Sources counted;
  for (const Volume& volume : volumes)
  {
    if (const auto map = sparseMapOf(volume))
    {
      const Sources parts = distinctPartsOf(*map);
      counted.insert(counted.end(), parts.begin(), parts.end());
      continue;
    }
    for (const Piece& piece : volume.pieces)
    {
      counted.push_back(partOf(
        zfp::converted(piece.values, piece.values->shape().type, piece.blanks), {}, piece.box));
    }
  }
  std::vector<Survey> surveys = survey(counted, fills);
  return addSentinels(counted, fills, surveys);
}

Bounds boundsIn(ScalarType type, double lowest, double highest)
{
  const Bounds bounds{ roundedIn(type, lowest, HUGE_VAL), roundedIn(type, highest, -HUGE_VAL) };
  const bool isBeyondType = bounds.lowest.real < lowest || bounds.highest.real > highest;
  return isBeyondType ? Bounds{ { 1, 1 }, { 0, 0 } } : bounds;
}

OperandReader::OperandReader(const Piece& piece, const Fills& fills)
  : values_(piece.values)
  , flags_(piece.blanks.flags ? flagsOf(piece) : nullptr)
{
  addFills(fills, piece.blanks.bits);
}

OperandReader::OperandReader(const Volume& volume, const Fills& fills)
{
  std::vector<JoinedSource::Part> values;
  std::vector<JoinedSource::Part> flags;
  std::uint8_t missingBits = 0;
  for (const Piece& piece : volume.pieces)
  {
    values.push_back({ piece.values, piece.box, piece.origin });
    if (piece.blanks.flags)
    {
      flags.push_back({ flagsOf(piece), piece.box, piece.origin });
      missingBits |= piece.blanks.bits;
    }
  }
  values_ = JoinedSource::of(volume.shape(), values);
  flags_ = flags.empty() ? nullptr : JoinedSource::of({ ScalarType::UInt8, volume.size }, flags);
  addFills(fills, missingBits);
}

void OperandReader::addFills(const Fills& fills, std::uint8_t missingBits)
{
  for (const std::vector<double>& ofComponent : fills)
  {
    Operand& operand = withoutViews_.emplace_back();
    operand.missingBits = missingBits;
    for (const double fill : ofComponent)
    {
      operand.fills[operand.fillCount++] = roundedIn(values_->shape().type, fill, HUGE_VAL);
    }
  }
}

std::vector<Operand> OperandReader::read(const Box& box, Stage& stage) const
{
  const Components values = values_->read(box, stage);
  const View flags = flags_ ? flags_->read(box, stage).front() : View{};
  std::vector<Operand> operands = withoutViews_;
  for (std::size_t component = 0; component < operands.size(); ++component)
  {
    operands[component].values = values[component];
    operands[component].flags = flags;
  }
  return operands;
}

Operand OperandReader::withoutValues(const Box& box, int component) const
{
  Operand operand = withoutViews_[component];
  operand.values = { nullptr, values_->shape().type, box.size };
  return operand;
}

} // namespace vkern::reduce
