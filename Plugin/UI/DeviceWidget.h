#pragma once

#include "GroupWidget.h"

class QLabel;

namespace vkern::ui
{

class AbortWatcher;

/// Where a filter is to run, and where it ran.
class DeviceWidget : public GroupWidget
{
public:
  DeviceWidget(vtkSMProxy* proxy, vtkSMPropertyGroup* group, QWidget* parent);
  void apply() override;

private:
  void showDevice();

  QLabel* ranOn_;
  AbortWatcher* abortWatcher_;
};

} // namespace vkern::ui
