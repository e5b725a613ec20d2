#pragma once

#include "GroupWidget.h"
#include "ServerTable.h"

class QLabel;

namespace vkern::ui
{

class FigureTable;

/// Shows a sparse filter's settings, and the memory that each block size would take with them.
class BlocksWidget : public GroupWidget
{
public:
  BlocksWidget(vtkSMProxy* proxy, vtkSMPropertyGroup* group, QWidget* parent);

private:
  void showSizes(const Rows& rows);

  FigureTable* table_;
  QLabel* summary_;
};

} // namespace vkern::ui
