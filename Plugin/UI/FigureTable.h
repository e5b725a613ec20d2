#pragma once

#include <pqTreeWidget.h>

#include <QHeaderView>
#include <QTextDocument>

namespace vkern::ui
{

/// Shows a table of numbers. The table is as tall as its rows, and divides its width among the
/// columns by the length of their text.
class FigureTable : public pqTreeWidget
{
public:
  FigureTable(const QStringList& headings, QWidget* parent)
    : pqTreeWidget(parent)
  {
    setHeaderLabels(headings);
    setRootIsDecorated(false);
    setUniformRowHeights(true);
    setSelectionMode(NoSelection);
    setMaximumRowCountBeforeScrolling(kMaxRows);
    setFocusPolicy(Qt::NoFocus);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
    header()->setDefaultAlignment(Qt::AlignCenter);
    header()->setMinimumSectionSize(1);
    header()->setSectionResizeMode(QHeaderView::Fixed);
    header()->setStretchLastSection(false); // it would undo updateGeometries(), again and again
    header()->setSectionsClickable(false);
    header()->setSectionsMovable(false);
  }

  QTreeWidgetItem* addRow(const QStringList& cells)
  {
    auto* row = new QTreeWidgetItem(this, cells);
    for (int column = 0; column < columnCount(); ++column)
    {
      row->setTextAlignment(column, Qt::AlignCenter);
    }
    return row;
  }

  /// Adds a row that spans all columns, for text that may be long. `details` becomes its tooltip.
  QTreeWidgetItem* addCaption(const QString& text, const QString& details)
  {
    auto* row = new QTreeWidgetItem(this, { text });
    row->setFirstColumnSpanned(true);
    row->setToolTip(0, Qt::convertFromPlainText(details, Qt::WhiteSpaceNormal));
    return row;
  }

  void setRow(int row, const QStringList& cells)
  {
    for (int column = 0; column < columnCount(); ++column)
    {
      topLevelItem(row)->setText(column, cells.value(column, "-"));
    }
    updateGeometries();
  }

  void embolden(QTreeWidgetItem* row) const
  {
    QFont bold = font();
    bold.setBold(true);
    for (int column = 0; column < columnCount(); ++column)
    {
      row->setFont(column, bold);
    }
  }

  QSize sizeHint() const override
  {
    const int rows = qMin(topLevelItemCount(), maximumRowCountBeforeScrolling());
    return { pqTreeWidget::sizeHint().width(),
      header()->sizeHint().height() + rows * sizeHintForRow(0) + 2 * frameWidth() };
  }

protected:
  void updateGeometries() override
  {
    pqTreeWidget::updateGeometries();
    QList<int> widths;
    int spare = viewport()->width();
    for (int column = 0; column < columnCount(); ++column)
    {
      const int heading = fontMetrics().horizontalAdvance(headerItem()->text(column));
      widths << qMax(sizeHintForColumn(column), heading + kHeadingPadding);
      spare -= widths.back();
    }
    for (int column = 0; column < columnCount(); ++column)
    {
      setColumnWidth(column, widths[column] + spare / columnCount());
    }
  }

private:
  static constexpr int kHeadingPadding = 8;
  static constexpr int kMaxRows = 60; // the panel scrolls too
};

} // namespace vkern::ui
