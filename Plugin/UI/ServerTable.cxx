#include "ServerTable.h"

#include <pqUndoStack.h>
#include <vtkAbstractArray.h>
#include <vtkPVDataMover.h>
#include <vtkSMPropertyHelper.h>
#include <vtkSMProxy.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkTable.h>

namespace vkern::ui
{

Rows fetchRows(vtkSMProxy* filter, int port)
{
  const pqScopedUndoExclude unrecorded;
  const auto mover =
    vtk::TakeSmartPointer(filter->GetSessionProxyManager()->NewProxy("misc", "DataMover"));
  vtkSMPropertyHelper(mover, "Producer").Set(filter);
  vtkSMPropertyHelper(mover, "PortNumber").Set(port);
  vtkSMPropertyHelper(mover, "SourceRanks").Set(0); // which has the whole table
  mover->UpdateVTKObjects();
  mover->InvokeCommand("Execute");
  auto* table = vtkTable::SafeDownCast(
    vtkPVDataMover::SafeDownCast(mover->GetClientSideObject())->GetDataSetFromRank(0));

  Rows rows;
  for (vtkIdType row = 0; table && row < table->GetNumberOfRows(); ++row)
  {
    QVariantHash cells;
    for (vtkIdType column = 0; column < table->GetNumberOfColumns(); ++column)
    {
      const vtkVariant cell = table->GetValue(row, column);
      cells[table->GetColumnName(column)] =
        cell.IsString() ? QVariant(QString::fromStdString(cell.ToString())) : cell.ToDouble();
    }
    rows << cells;
  }
  return rows;
}

} // namespace vkern::ui
