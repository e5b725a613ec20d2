#pragma once

#include <pqPropertyWidget.h>

#include <QTableWidget>
#include <QVariant>

namespace vkern::ui
{

/// Edits triples of an array's name, a mode and its parameter. The last row is always empty, for
/// the next array, and a row without a name does not count.
class ArraySettingsTable : public QTableWidget
{
  Q_OBJECT
  Q_PROPERTY(QVariantList triples READ triples WRITE setTriples NOTIFY triplesChanged)

public:
  ArraySettingsTable(QStringList modes, QWidget* parent);

  QVariantList triples() const;
  void setTriples(const QVariantList& triples);

Q_SIGNALS:
  void triplesChanged();

private:
  void addRow(const QString& array, const QString& mode, const QString& parameter);
  void takeEdit();

  QStringList modes_;
};

/// Links the table to ZFPCompress's property ArraySettings.
class ArraySettingsWidget : public pqPropertyWidget
{
public:
  ArraySettingsWidget(vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent);
};

} // namespace vkern::ui
