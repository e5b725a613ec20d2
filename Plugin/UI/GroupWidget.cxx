#include "GroupWidget.h"

#include <pqCoreUtilities.h>
#include <pqPropertiesPanel.h>
#include <pqProxyWidget.h>
#include <pqTimer.h>
#include <vtkCommand.h>
#include <vtkSMProperty.h>
#include <vtkSMPropertyGroup.h>
#include <vtkSMProxy.h>
#include <vtkSMUncheckedPropertyHelper.h>

#include <QEvent>
#include <QScrollArea>
#include <QVBoxLayout>

namespace vkern::ui
{
namespace
{

/// VTK's events come in the midst of ParaView's work, so `function` waits for the event loop.
QTimer* callAfter(
  vtkObject* sender, unsigned long event, QObject* owner, const std::function<void()>& function)
{
  auto* timer = new pqTimer(owner);
  timer->setSingleShot(true);
  QObject::connect(timer, &QTimer::timeout, owner, function);
  pqCoreUtilities::connect(sender, event, timer, SLOT(start()));
  return timer;
}

} // namespace

GroupWidget::GroupWidget(vtkSMProxy* proxy, vtkSMPropertyGroup* group, QWidget* parent)
  : pqPropertyGroupWidget(proxy, group, parent)
{
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins(pqPropertiesPanel::suggestedMargins());
  layout->setSpacing(pqPropertiesPanel::suggestedVerticalSpacing());

  QStringList names;
  for (unsigned int index = 0; index < group->GetNumberOfProperties(); ++index)
  {
    names << group->GetProperty(index)->GetXMLName();
  }
  generated_ = append(new pqProxyWidget(proxy, names, false, this), "Properties");
  setChangeAvailableAsChangeFinished(false);
  connect(generated_, &pqProxyWidget::changeAvailable, this, &pqPropertyWidget::changeAvailable);
  connect(generated_, &pqProxyWidget::changeFinished, this, &pqPropertyWidget::changeFinished);
}

// pqProxyWidget::apply() would write the changes to a Python trace a second time.
void GroupWidget::apply()
{
  for (pqPropertyWidget* widget :
    generated_->findChildren<pqPropertyWidget*>(QString(), Qt::FindDirectChildrenOnly))
  {
    widget->apply();
  }
}

void GroupWidget::reset()
{
  generated_->reset();
}

void GroupWidget::showEvent(QShowEvent* event)
{
  pqPropertyGroupWidget::showEvent(event);
  for (QWidget* outer = parentWidget(); outer; outer = outer->parentWidget())
  {
    if (auto* area = qobject_cast<QScrollArea*>(outer))
    {
      area->viewport()->installEventFilter(this);
      fitInto(area->viewport());
      return;
    }
  }
}

bool GroupWidget::eventFilter(QObject* watched, QEvent* event)
{
  if (event->type() == QEvent::Resize)
  {
    fitInto(static_cast<QWidget*>(watched));
  }
  return false;
}

// ParaView's Display section is wider than its default dock, and would pull the filter's along.
void GroupWidget::fitInto(const QWidget* viewport)
{
  QWidget* section = parentWidget();
  section->setMaximumWidth(qMax(viewport->width(), section->minimumSizeHint().width()));
}

void GroupWidget::appendWidget(QWidget* widget, const char* name)
{
  widget->setObjectName(name);
  layout()->addWidget(widget);
}

QWidget* GroupWidget::appendHeading(const QString& text)
{
  return append(pqProxyWidget::newGroupLabelWidget(text, this), "Heading");
}

double GroupWidget::pending(const char* property) const
{
  return vtkSMUncheckedPropertyHelper(proxy(), property).GetAsDouble();
}

void GroupWidget::setPending(const char* property, double value)
{
  if (value != pending(property))
  {
    vtkSMUncheckedPropertyHelper helper(proxy(), property);
    helper.Set(
      proxy()->GetProperty(property)->IsA("vtkSMIntVectorProperty") ? qRound(value) : value);
    Q_EMIT changeAvailable();
  }
}

void GroupWidget::whenPendingChanges(const char* property, const std::function<void()>& function)
{
  callAfter(
    proxy()->GetProperty(property), vtkCommand::UncheckedPropertyModifiedEvent, this, function);
}

void GroupWidget::whenExecuted(const std::function<void()>& function)
{
  callAfter(proxy(), vtkCommand::UpdateDataEvent, this, function)->start();
}

void GroupWidget::whenModified(const std::function<void()>& function)
{
  callAfter(proxy(), vtkCommand::ModifiedEvent, this, function);
}

pqPropertyWidget* GroupWidget::widgetOf(const char* property) const
{
  return generated_->findChild<pqPropertyWidget*>(property, Qt::FindDirectChildrenOnly);
}

} // namespace vkern::ui
