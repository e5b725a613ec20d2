#pragma once

#include <pqPropertyGroupWidget.h>

#include <functional>

class pqProxyWidget;

namespace vkern::ui
{

/// Shows a group's properties as ParaView's generated panel does. Subclasses append their own
/// widgets below.
class GroupWidget : public pqPropertyGroupWidget
{
public:
  void apply() override;
  void reset() override;

protected:
  GroupWidget(vtkSMProxy* proxy, vtkSMPropertyGroup* group, QWidget* parent);

  /// Puts a widget below the others. Tests find the widget by `name`.
  template <class Widget>
  Widget* append(Widget* widget, const char* name)
  {
    appendWidget(widget, name);
    return widget;
  }
  QWidget* appendHeading(const QString& text);

  /// Returns the value that a property's widget shows, even if it has not been applied yet.
  double pending(const char* property) const;
  void setPending(const char* property, double value);

  /// Calls `function` after each change of the property's pending value.
  void whenPendingChanges(const char* property, const std::function<void()>& function);

  /// Calls `function` now, and after each execution of the filter.
  void whenExecuted(const std::function<void()>& function);

  /// Calls `function` after each change that requires the filter to execute again.
  void whenModified(const std::function<void()>& function);

  pqPropertyWidget* widgetOf(const char* property) const;

  void showEvent(QShowEvent* event) override;
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void appendWidget(QWidget* widget, const char* name);
  void fitInto(const QWidget* viewport);

  pqProxyWidget* generated_;
};

} // namespace vkern::ui
