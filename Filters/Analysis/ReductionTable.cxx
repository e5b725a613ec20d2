#include "Analysis/ReductionTable.h"

#include "Arrays/ArraySource.h"
#include "Arrays/Table.h"
#include "Grid/SharedFacePoints.h"
#include "core/Error.h"

#include <vtkDoubleArray.h>
#include <vtkIntArray.h>
#include <vtkStringArray.h>
#include <vtkTypeInt64Array.h>
#include <vtkTypeUInt64Array.h>

#include <numeric>

namespace vkern
{
namespace
{

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

struct Location
{
  Index3 index{ -1, -1, -1 };
  std::array<double, 3> position{ kNan, kNan, kNan };
};

/// Of a point, or of the centre of a cell.
std::array<double, 3> positionOf(const OwnedPiece& piece, const Index3& index, bool isOfCell)
{
  const Box points = boxOf(extentOf(piece.grid));
  const Index3 first = plus(minus(index, piece.all.origin), points.origin);
  const Index3 corners =
    perAxis([&](int axis) -> Index { return isOfCell && points.size[axis] > 1 ? 2 : 1; });
  std::array<double, 3> centre{};
  for (Index corner = 0; corner < product(corners); ++corner)
  {
    const auto point = pointOf(piece.grid, plus(unflatten(corner, corners), first));
    for (int axis = 0; axis < 3; ++axis)
    {
      centre[axis] += point[axis] / static_cast<double>(product(corners));
    }
  }
  return centre;
}

Location locate(const Analysis& analysis, Index place)
{
  const BlockOwnership& ownership = analysis.ownership();
  for (std::size_t index = 0; index < ownership.pieces.size(); ++index)
  {
    const OwnedPiece& piece = ownership.pieces[index];
    const Box volume = ownership.whole.value_or(piece.real);
    if (place >= product(volume.size))
    {
      place -= product(volume.size);
      continue;
    }
    const Box entry = Box{ unflatten(place, volume.size), { 1, 1, 1 } }.movedBy(volume.origin);
    if (piece.real.contains(entry))
    {
      const auto position = [&](std::size_t)
      { return positionOf(piece, entry.origin, ownership.isOfCells); };
      return { entry.origin, analysis.grids().fromOwners({ index }, position).front() };
    }
  }
  return {};
}

template <class Column, class Tuple>
void addTriples(vtkTable* table, const std::string& name, const std::vector<Location>& rows,
  Tuple Location::* tuple)
{
  vtkNew<vtkColumn<Column>> column;
  column->SetName(name.c_str());
  column->SetNumberOfComponents(3);
  for (const Location& row : rows)
  {
    for (const auto value : row.*tuple)
    {
      column->InsertNextValue(value);
    }
  }
  table->AddColumn(column);
}

/// In a column that holds the array's values exactly.
template <class Cell>
void addExactColumn(
  vtkTable* table, const char* name, ScalarType type, const std::vector<int>& rows, Cell cell)
{
  visit(type,
    [&](auto zero)
    {
      using T = decltype(zero);
      using Column = std::conditional_t<std::is_floating_point_v<T>, vtkDoubleArray,
        std::conditional_t<std::is_signed_v<T>, vtkTypeInt64Array, vtkTypeUInt64Array>>;
      using Limits = std::numeric_limits<typename Column::ValueType>;
      addColumn<Column>(table, name, rows,
        [&](int row)
        {
          const std::optional<long double> value = cell(row);
          if (value && Limits::is_integer && (*value < Limits::lowest() || *value > Limits::max()))
          {
            throw OverflowError();
          }
          return value ? static_cast<typename Column::ValueType>(*value) : Limits::quiet_NaN();
        });
    });
}

} // namespace

void fillReductionTable(const Analysis& analysis, const reduce::Reduction& reduction,
  const std::string& whyNoIntegral, vtkTable* table)
{
  using reduce::Summary;
  const ScalarType type = scalarTypeOfVtk(analysis.array().pieces.front().array->GetDataType());
  const std::vector<Summary>& summaries = reduction.summaries;
  std::vector<int> rows(summaries.size());
  std::iota(rows.begin(), rows.end(), 0);
  const Index entries = analysis.ownership().entryCount();
  const auto sumOf = [&](int row)
  {
    const Summary& summary = summaries[row];
    return isFloating(type) ? summary.realSum : static_cast<long double>(summary.wholeSum);
  };

  addColumn<vtkStringArray>(table, "Array", rows, [&](int) { return analysis.array().name; });
  addColumn<vtkIntArray>(table, "Component", rows, [](int row) { return row; });
  addColumn<vtkTypeInt64Array>(table, "Count", summaries, &Summary::count);
  addColumn<vtkTypeInt64Array>(
    table, "Missing", rows, [&](int row) { return entries - summaries[row].count; });
  addExactColumn(table, "Sum", type, rows, sumOf);
  addColumn<vtkDoubleArray>(table, "Mean", rows,
    [&](int row) { return static_cast<double>(sumOf(row) / summaries[row].count); });
  addColumn<vtkDoubleArray>(
    table, "StdDev", rows, [&](int row) { return reduction.deviations[row]; });

  const std::pair<std::string, reduce::Extreme Summary::*> extremes[] = {
    { "Min", &Summary::lowest }, { "Max", &Summary::highest }
  };
  std::vector<Location> locations[2];
  for (int end = 0; end < 2; ++end)
  {
    const auto extreme = extremes[end].second;
    addExactColumn(table, extremes[end].first.c_str(), type, rows,
      [&](int row)
      {
        return summaries[row].count > 0 ? std::optional((summaries[row].*extreme).valueIn(type))
                                        : std::nullopt;
      });
    locations[end] = mapped(summaries, [&](const Summary& summary)
      { return summary.count > 0 ? locate(analysis, (summary.*extreme).place) : Location{}; });
  }
  for (int end = 0; end < 2; ++end)
  {
    addTriples<vtkTypeInt64Array>(
      table, extremes[end].first + "Index", locations[end], &Location::index);
  }
  for (int end = 0; end < 2; ++end)
  {
    addTriples<vtkDoubleArray>(
      table, extremes[end].first + "Position", locations[end], &Location::position);
  }

  using Row = const Summary&;
  const auto integralOf = [&](Row row) { return whyNoIntegral.empty() ? row.integral : kNan; };
  addColumn<vtkDoubleArray>(table, "Integral", summaries, integralOf);
  addColumn<vtkDoubleArray>(
    table, "VolumeMean", summaries, [&](Row row) { return integralOf(row) / row.volume; });
  addColumn<vtkTypeInt64Array>(table, "InRange", summaries, &Summary::inRange);
  addColumn<vtkIntArray>(table, "Any", summaries, [](Row row) { return row.inRange > 0; });
  addColumn<vtkIntArray>(table, "All", summaries, [](Row row) { return row.inRange == row.count; });
  addColumn<vtkStringArray>(
    table, "FillValues", rows, [&](int) { return listOf(reduction.fills); });
  addColumn<vtkStringArray>(table, "Backend", rows, [&](int) { return nameOf(reduction.backend); });
  std::string note =
    analysis.ownership().hasOverlaps ? "Blocks overlap and each counts in full. " : "";
  note += whyNoIntegral.empty() ? "" : "No integral: " + whyNoIntegral + ".";
  addColumn<vtkStringArray>(table, "Note", rows, [&](int) { return note; });
}

} // namespace vkern
