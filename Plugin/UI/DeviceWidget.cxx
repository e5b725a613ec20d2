#include "DeviceWidget.h"

#include "AbortWatcher.h"
#include "Labels.h"

#include <vtkSMPropertyHelper.h>

namespace vkern::ui
{

DeviceWidget::DeviceWidget(vtkSMProxy* proxy, vtkSMPropertyGroup* group, QWidget* parent)
  : GroupWidget(proxy, group, parent)
  , ranOn_(append(new Note(this), "RanOn"))
  , abortWatcher_(new AbortWatcher(proxy, this))
{
  whenExecuted([this] { showDevice(); });
}

void DeviceWidget::apply()
{
  GroupWidget::apply();
  abortWatcher_->allowRetry();
}

void DeviceWidget::showDevice()
{
  proxy()->UpdatePropertyInformation(proxy()->GetProperty("RanOn"));
  const QString device = vtkSMPropertyHelper(proxy(), "RanOn").GetAsString();
  ranOn_->setText(device.isEmpty() ? tr("No result yet.") : tr("Ran on %1.").arg(device));
  if (abortWatcher_->hasAborted() && device.isEmpty())
  {
    ranOn_->setText(tr("Aborted, so the output is empty."));
    Q_EMIT changeAvailable(); // enables Apply
  }
}

} // namespace vkern::ui
