#include "ArraySettingsTable.h"

#include <pqSMAdaptor.h>
#include <vtkSMProxy.h>

#include <QComboBox>
#include <QHeaderView>
#include <QVBoxLayout>

namespace vkern::ui
{
namespace
{

enum Column : std::uint8_t
{
  kArray,
  kMode,
  kParameter,
  kColumns
};

QComboBox* modeIn(const QTableWidget& table, int row)
{
  return qobject_cast<QComboBox*>(table.cellWidget(row, kMode));
}

} // namespace

ArraySettingsTable::ArraySettingsTable(QStringList modes, QWidget* parent)
  : QTableWidget(0, kColumns, parent)
  , modes_(std::move(modes))
{
  setHorizontalHeaderLabels({ tr("Array"), tr("Its own mode"), tr("Value") });
  horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);
  horizontalHeader()->setSectionResizeMode(kMode, QHeaderView::ResizeToContents);
  verticalHeader()->hide();
  setEditTriggers(AllEditTriggers);
  addRow({}, modes_.value(0), {});
  connect(this, &QTableWidget::itemChanged, this, &ArraySettingsTable::takeEdit);
}

QVariantList ArraySettingsTable::triples() const
{
  QVariantList triples;
  for (int row = 0; row < rowCount(); ++row)
  {
    if (const QString array = item(row, kArray)->text(); !array.isEmpty())
    {
      triples << array << modeIn(*this, row)->currentText() << item(row, kParameter)->text();
    }
  }
  return triples;
}

void ArraySettingsTable::setTriples(const QVariantList& triples)
{
  if (triples == this->triples())
  {
    return;
  }
  setRowCount(0);
  for (int first = 0; first < triples.size(); first += kColumns)
  {
    addRow(triples[first].toString(), triples.value(first + kMode).toString(),
      triples.value(first + kParameter).toString());
  }
  addRow({}, modes_.value(0), {});
}

void ArraySettingsTable::addRow(const QString& array, const QString& mode, const QString& parameter)
{
  const QSignalBlocker quiet(this);
  const int row = rowCount();
  auto* choice = new QComboBox(this);
  // A script may have set an unknown mode, which the filter then names in its error.
  choice->addItems(modes_.contains(mode) ? modes_ : modes_ + QStringList(mode));
  choice->setCurrentText(mode);
  connect(choice, &QComboBox::currentTextChanged, this, &ArraySettingsTable::takeEdit);
  insertRow(row);
  setItem(row, kArray, new QTableWidgetItem(array));
  setCellWidget(row, kMode, choice);
  setItem(row, kParameter, new QTableWidgetItem(parameter));
  setFixedHeight(
    horizontalHeader()->sizeHint().height() + verticalHeader()->length() + 2 * frameWidth());
}

void ArraySettingsTable::takeEdit()
{
  if (!item(rowCount() - 1, kArray)->text().isEmpty())
  {
    addRow({}, modes_.value(0), {});
  }
  Q_EMIT triplesChanged();
}

ArraySettingsWidget::ArraySettingsWidget(
  vtkSMProxy* proxy, vtkSMProperty* property, QWidget* parent)
  : pqPropertyWidget(proxy, parent)
{
  QStringList modes;
  for (const QVariant& mode : pqSMAdaptor::getEnumerationPropertyDomain(proxy->GetProperty("Mode")))
  {
    modes << mode.toString();
  }
  auto* table = new ArraySettingsTable(modes, this);
  auto* layout = new QVBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(table);
  setShowLabel(false);
  addPropertyLink(table, "triples", SIGNAL(triplesChanged()), property);
}

} // namespace vkern::ui
