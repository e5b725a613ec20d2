#pragma once

#include <pqPropertyWidgetInterface.h>

#include <QObject>

/// Creates the widgets that the filters' XML names, and adds tooltips to the filters' menu.
class VolumeKernelsWidgets
  : public QObject
  , public pqPropertyWidgetInterface
{
  Q_OBJECT
  Q_INTERFACES(pqPropertyWidgetInterface)

public:
  explicit VolumeKernelsWidgets(QObject* parent);

  pqPropertyWidget* createWidgetForProperty(
    vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent) override;
  pqPropertyWidget* createWidgetForPropertyGroup(
    vtkSMProxy* proxy, vtkSMPropertyGroup* group, QWidget* parent) override;

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;
};
