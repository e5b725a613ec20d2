#pragma once

#include "GroupWidget.h"

class QLabel;

namespace vkern::ui
{

class AbortWatcher;

/// Shows the choice of device for a filter, and the device on which the filter last ran.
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
