#include "BlocksWidget.h"

#include "Estimator.h"
#include "FigureTable.h"
#include "Labels.h"

#include <vtkSMProxy.h>

#include <algorithm>

namespace vkern::ui
{
namespace
{

// Each change takes a pass over the input. A few cores need half a second for this much.
constexpr double kLargestUnaskedVolume = 2e9;
constexpr double kLargestUnaskedPoints = 1e8;

} // namespace

BlocksWidget::BlocksWidget(vtkSMProxy* proxy, vtkSMPropertyGroup* group, QWidget* parent)
  : GroupWidget(proxy, group, parent)
{
  appendHeading(tr("Predicted"));
  const bool bins = proxy->GetProperty("VoxelSize") != nullptr;
  auto* estimator = append(
    new Estimator(proxy, bins ? kLargestUnaskedPoints : kLargestUnaskedVolume, this), "Estimator");
  table_ = append(
    new FigureTable({ tr("Size"), tr("Blocks"), tr("Occupancy"), tr("Memory") }, this), "Sizes");
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setToolTip(tr("Click a row to choose its block size."));
  summary_ = append(new Note(this), "Summary");

  connect(
    estimator, &Estimator::changed, this, [this, estimator] { showSizes(estimator->rows(0)); });
  connect(table_, &QTreeWidget::itemClicked, this,
    [this](const QTreeWidgetItem* row)
    {
      setPending("BlockSize", row->text(0).toInt());
      Q_EMIT changeFinished();
    });
  showSizes({});
}

void BlocksWidget::showSizes(const Rows& rows)
{
  table_->clear();
  table_->setVisible(!rows.isEmpty());
  summary_->setVisible(!rows.isEmpty());
  const auto smallest = std::min_element(rows.begin(), rows.end(),
    [](const QVariantHash& first, const QVariantHash& second)
    { return first["Bytes"].toDouble() < second["Bytes"].toDouble(); });
  for (const QVariantHash& row : rows)
  {
    const QString side = row["BlockSize"].toString();
    QTreeWidgetItem* item = table_->addRow({ side, countText(row["Blocks"].toDouble()),
      numberText(100 * row["Occupancy"].toDouble()) + '%', sizeText(row["Bytes"].toDouble()) });
    item->setSelected(side.toInt() == pending("BlockSize"));
    if (&row == &*smallest)
    {
      table_->embolden(item);
      const double active = row["ActiveVoxels"].toDouble();
      summary_->setText(active > 0
          ? tr("%1 active voxels. Size %2 takes the least memory.").arg(countText(active), side)
          : tr("No voxel is active."));
    }
  }
}

} // namespace vkern::ui
