#include "VolumeKernelsWidgets.h"

#include "ArrayListWidget.h"
#include "ArraySettingsTable.h"
#include "BlocksWidget.h"
#include "CompressionWidget.h"
#include "DeviceWidget.h"
#include "Estimator.h"
#include "ParameterSlider.h"

#include <vtkSMProperty.h>
#include <vtkSMPropertyGroup.h>

#include <QCoreApplication>
#include <QMenu>

using namespace vkern::ui;

VolumeKernelsWidgets::VolumeKernelsWidgets(QObject* parent)
  : QObject(parent)
{
  // ParaView builds its menus anew for each plugin and server, so none can be kept hold of.
  QCoreApplication::instance()->installEventFilter(this);
}

pqPropertyWidget* VolumeKernelsWidgets::createWidgetForProperty(
  vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent)
{
  const QLatin1String type(property->GetPanelWidget());
  if (type == QLatin1String("volume_kernels_logarithmic_slider"))
  {
    return new ParameterWidget(proxy, property, { true, 1e-7, 1e-1 }, parent);
  }
  if (type == QLatin1String("volume_kernels_arrays"))
  {
    return new ArrayListWidget(proxy, property, parent);
  }
  if (type == QLatin1String("volume_kernels_array_settings"))
  {
    return new ArraySettingsWidget(proxy, property, parent);
  }
  if (type == QLatin1String("volume_kernels_rate_slider"))
  {
    return new ParameterWidget(proxy, property, { false, 0.25, 32 }, parent);
  }
  return nullptr;
}

pqPropertyWidget* VolumeKernelsWidgets::createWidgetForPropertyGroup(
  vtkSMProxy* proxy, vtkSMPropertyGroup* group, QWidget* parent)
{
  const QLatin1String type(group->GetPanelWidget());
  if (type == QLatin1String("volume_kernels_device"))
  {
    return new DeviceWidget(proxy, group, parent);
  }
  // The estimates inherit these two groups, and have no estimates of their own.
  if (type == QLatin1String("volume_kernels_compression") && Estimator::existsFor(proxy))
  {
    return new CompressionWidget(proxy, group, parent);
  }
  if (type == QLatin1String("volume_kernels_blocks") && Estimator::existsFor(proxy))
  {
    return new BlocksWidget(proxy, group, parent);
  }
  return nullptr;
}

bool VolumeKernelsWidgets::eventFilter(QObject* watched, QEvent* event)
{
  auto* menu = event->type() == QEvent::Show ? qobject_cast<QMenu*>(watched) : nullptr;
  if (menu && menu->title() == QLatin1String("Volume Kernels"))
  {
    menu->setToolTipsVisible(true);
    for (QAction* action : menu->actions())
    {
      action->setToolTip(action->statusTip()); // what the filter does, or why it is disabled
    }
  }
  return false;
}
