#include "reduce/Volume.h"

#include "core/DirectedRounding.h"
#include "core/Overlaps.h"
#include "reduce/Shortcut.h"

#include <map>

namespace vkern::reduce
{
namespace
{

/// Rounds as roundedTo() does, to a type that is known only at run time.
Constant roundedIn(ScalarType type, double value, int direction)
{
  return visit(type,
    [&](auto zero) -> Constant
    {
      const auto rounded = roundedTo<decltype(zero)>(value, direction);
      return { static_cast<double>(rounded),
        isFloating(type) ? 0 : static_cast<std::uint64_t>(rounded) };
    });
}

double widthOf(const Spacing& spacing, Index cell)
{
  cell += spacing.firstPlace;
  if (cell < 0 || cell >= spacing.cellCount)
  {
    return 0;
  }
  return spacing.widths.empty() ? spacing.width : spacing.widths[cell];
}

/// What a search for sentinels must see.
Sources countedIn(const Volume& volume)
{
  if (const auto shortcut = shortcutFor(volume))
  {
    return mapped(shortcut->distinctParts(), [](const auto& part) { return searchable(part); });
  }
  return mapped(volume.pieces, [](const Piece& piece)
    { return partOf(searchable(piece.values, piece.blanks), {}, piece.box); });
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

std::vector<RankBox> Volume::shares() const
{
  std::map<int, std::vector<Box>> boxes; // by the ranks' numbers, which all count alike
  for (const Piece& piece : pieces)
  {
    if (!piece.box.isEmpty())
    {
      boxes[piece.values->rank() == kHere ? ranks.rank() : piece.values->rank()].push_back(
        piece.placed());
    }
  }
  std::vector<RankBox> places;
  for (const auto& [rank, own] : boxes)
  {
    const Box bounds = boxes.size() == 1 ? Box{ {}, size } : boundsOf(own);
    for (const Box& box : boxes.size() == 1 || fill(own, bounds) ? std::vector{ bounds } : own)
    {
      places.push_back(boxOnRank(rank, box, ranks));
    }
  }
  return places;
}

Volume Volume::restrictedTo(const Box& share) const
{
  const auto isInside = [&](const Piece& piece)
  { return !piece.intersection(share).box.isEmpty(); };
  return restrictedTo(share, filtered(pieces, isInside));
}

Volume Volume::restrictedTo(const Box& box, const std::vector<Piece>& parts) const
{
  Volume part{ box.size, {}, spacing };
  part.pieces = mapped(parts, [&](const Piece& piece) { return piece.relativeTo(box.origin); });
  for (int axis = 0; axis < 3; ++axis)
  {
    part.spacing[axis].firstPlace += box.origin[axis];
  }
  return part;
}

Volume volumeOf(std::shared_ptr<const Source> values, Blanks blanks)
{
  const Index3 size = values->shape().size;
  return { size, { { std::move(values), { {}, size }, {}, blanks } },
    { { { true, size[0] }, { true, size[1] }, { true, size[2] } } } };
}

FillFinder fillFinderOf(std::vector<Volume> volumes, const Missing& missing)
{
  const Volume first = volumes.front();
  const auto valuesHere = [volumes = std::move(volumes)]
  {
    Sources counted;
    for (const Volume& whole : volumes)
    {
      for (const RankBox& share : filtered(whole.shares(), &RankBox::isHere))
      {
        append(counted, countedIn(whole.restrictedTo(share.box)));
      }
    }
    return counted;
  };
  return { missing, first.carriedFills, first.shape(), valuesHere, first.ranks };
}

Bounds boundsIn(ScalarType type, double lowest, double highest)
{
  const Bounds bounds{ roundedIn(type, lowest, 1), roundedIn(type, highest, -1) };
  const bool isBeyondType = bounds.lowest.real < lowest || bounds.highest.real > highest;
  return isBeyondType ? Bounds{ { 1, 1 }, { 0, 0 } } : bounds;
}

OperandReader::OperandReader(const Piece& piece, const Fills& fills)
  : values_(piece.values)
  , flags_(piece.flags())
{
  addFills(fills, piece.blanks.bits);
}

OperandReader::OperandReader(const Volume& volume, const Fills& fills)
{
  std::vector<Piece> flags;
  std::uint8_t missingBits = 0;
  for (const Piece& piece : volume.pieces)
  {
    if (piece.blanks.flags)
    {
      flags.push_back({ piece.flags(), piece.box, piece.origin });
      missingBits |= piece.blanks.bits;
    }
  }
  values_ = JoinedSource::of(volume.shape(), volume.pieces);
  flags_ = flags.empty() ? nullptr : JoinedSource::of({ ScalarType::UInt8, volume.size }, flags);
  addFills(fills, missingBits);
}

void OperandReader::addFills(const Fills& fills, std::uint8_t missingBits)
{
  const ScalarType type = values_->shape().type;
  withoutViews_.missingBits = missingBits;
  for (const double fill : fills)
  {
    withoutViews_.fills[withoutViews_.fillCount++] = roundedIn(type, fill, 1);
  }
  if (smallestSentinelIn(type) < kSmallestSentinel)
  {
    withoutViews_.smallestSentinel = roundedIn(type, smallestSentinelIn(type), 1);
  }
}

bool OperandReader::liesOnDevice() const
{
  return values_->space() == Space::Device && piecesOf(values_).size() == 1 && !flags_;
}

std::vector<Operand> OperandReader::read(const Box& box, Stage& stage) const
{
  const Components values = values_->read(box, stage);
  const View flags = flags_ ? flags_->read(box, stage).front() : View{};
  std::vector<Operand> operands(values.size(), withoutViews_);
  for (std::size_t component = 0; component < operands.size(); ++component)
  {
    operands[component].values = values[component];
    operands[component].flags = flags;
  }
  return operands;
}

Operand OperandReader::withoutValues(const Box& box) const
{
  Operand operand = withoutViews_;
  operand.values = { nullptr, values_->shape().type, box.size };
  return operand;
}

} // namespace vkern::reduce
