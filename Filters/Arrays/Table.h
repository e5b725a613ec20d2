// Helps to build the tables and messages that filters give.
#pragma once

#include "Arrays/vtkRangeAnswering.h"

#include <vtkDataArray.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkTable.h>

#include <functional>
#include <string>
#include <vector>

namespace vkern
{

std::string toText(double value);

/// Lists the values without commas, which the export of a spreadsheet would not quote.
std::string listOf(const std::vector<double>& values);

/// Returns the ranges of a column, which must have at least one row.
ValueRanges measureColumn(vtkDataArray* column);

/// A column that finds its own ranges. VTK's search asks the system for its cores, so ParaView
/// would take longer over a table of one row than a small volume takes to reduce.
template <class Array>
class vtkColumn : public vtkRangeAnswering<Array>
{
public:
  static vtkColumn* New() { VTK_STANDARD_NEW_BODY(vtkColumn); }

  bool Answer(const RangeQuery& query, double* ranges) override
  {
    const vtkIdType rows = this->GetNumberOfTuples();
    if (rows > 0 && (this->MeasuredAt != this->GetMTime() || this->MeasuredRows != rows))
    {
      this->Measured = measureColumn(this);
      this->MeasuredAt = this->GetMTime();
      this->MeasuredRows = rows;
    }
    return (rows > 0 && answerFromMeasured(this->Measured, rows, query, ranges)) ||
      vtkRangeAnswering<Array>::Answer(query, ranges);
  }

private:
  ValueRanges Measured;
  vtkMTimeType MeasuredAt = 0;
  vtkIdType MeasuredRows = 0; // Adding a row does not modify an array.
};

/// Adds a column. `cell` is a function that returns a row's value, or a pointer to a member of Row.
template <class Column, class Row, class Cell>
void addColumn(vtkTable* table, const char* name, const std::vector<Row>& rows, Cell cell)
{
  vtkNew<std::conditional_t<std::is_base_of_v<vtkDataArray, Column>, vtkColumn<Column>, Column>>
    column;
  column->SetName(name);
  for (const Row& row : rows)
  {
    column->InsertNextValue(std::invoke(cell, row));
  }
  table->AddColumn(column);
}

} // namespace vkern
