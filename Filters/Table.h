// For the tables and messages that filters give.
#pragma once

#include <vtkNew.h>
#include <vtkTable.h>

#include <functional>
#include <string>
#include <vector>

namespace vkern
{

std::string toText(double value);

/// Without commas, which the export of a spreadsheet would not quote.
std::string listOf(const std::vector<double>& values);

/// `cell` gives a row's value, or is a pointer to it.
template <class Column, class Row, class Cell>
void addColumn(vtkTable* table, const char* name, const std::vector<Row>& rows, Cell cell)
{
  vtkNew<Column> column;
  column->SetName(name);
  for (const Row& row : rows)
  {
    column->InsertNextValue(std::invoke(cell, row));
  }
  table->AddColumn(column);
}

} // namespace vkern
