#pragma once

#include <pqPropertyGroupWidget.h>

#include <functional>

class pqProxyWidget;

namespace vkern::ui
{

/// Shows a group's properties as ParaView's generated panel does, and leaves room below them.
class GroupWidget : public pqPropertyGroupWidget
{
public:
  void apply() override;
  void reset() override;

protected:
  GroupWidget(vtkSMProxy* proxy, vtkSMPropertyGroup* group, QWidget* parent);

  /// Puts a widget below the others. Tests find it by `name`.
  template <class Widget>
  Widget* append(Widget* widget, const char* name)
  {
    appendWidget(widget, name);
    return widget;
  }
  QWidget* appendHeading(const QString& text);

  /// A property's value as its widget shows it, before Apply.
  double pending(const char* property) const;
  void setPending(const char* property, double value);

  /// Calls `function` after each change of that.
  void whenPendingChanges(const char* property, const std::function<void()>& function);

  /// Calls `function` now, and after each execution of the filter.
  void whenExecuted(const std::function<void()>& function);

  /// Calls `function` after each change that the filter has to execute again for.
  void whenModified(const std::function<void()>& function);

  pqPropertyWidget* widgetOf(const char* property) const;

  void showEvent(QShowEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void appendWidget(QWidget* widget, const char* name);
  void fitInto(const QWidget* viewport);
  QList<pqPropertyWidget*> propertyWidgets() const;

  pqProxyWidget* generated_;
};

} // namespace vkern::ui
