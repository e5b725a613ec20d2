#include "CompressionWidget.h"

#include "CurvePlot.h"
#include "Estimator.h"
#include "FigureTable.h"
#include "ParameterSlider.h"
#include "Target.h"

#include <pqLineEdit.h>

namespace vkern::ui
{
namespace
{

// The value of the Mode property is the index into these names. Lossless has no parameter.
constexpr std::array<const char*, 6> kParameters{ "ErrorBound", "Rate", "Tolerance", "Precision",
  nullptr, "ErrorBound" };

// A few cores find the range of this much in half a second.
constexpr double kLargestUnasked = 4e9;

} // namespace

CompressionWidget::CompressionWidget(vtkSMProxy* proxy, vtkSMPropertyGroup* group, QWidget* parent)
  : GroupWidget(proxy, group, parent)
{
  appendEstimate();
  appendTarget();
  appendReport();
  for (const char* property : kParameters)
  {
    if (property)
    {
      whenPendingChanges(property, [this] { showPrediction(); });
    }
  }
  showPrediction();
}

void CompressionWidget::appendEstimate()
{
  appendHeading(tr("Estimate, from a sample"));
  estimator_ = append(new Estimator(proxy(), kLargestUnasked, this), "Estimator");
  plot_ = append(new CurvePlot(this), "Plot");
  prediction_ = append(
    new FigureTable({ tr("Size"), tr("Ratio"), tr("Max error"), tr("PSNR") }, this), "Prediction");
  prediction_->addRow({});
  connect(estimator_, &Estimator::changed, this, &CompressionWidget::takeEstimate);
  connect(plot_, &CurvePlot::picked, this, &CompressionWidget::choose);
  connect(plot_, &CurvePlot::released, this, &pqPropertyWidget::changeFinished);
}

void CompressionWidget::appendTarget()
{
  targetRow_ = append(new QWidget(this), "Target");
  target_ = new pqLineEdit(targetRow_);
  target_->setPlaceholderText(tr("10:1 or 50 MB"));
  target_->setToolTip(tr("Type a ratio or a size, and press Enter. The parameter becomes the one "
                         "with the least loss that meets it."));
  auto* layout = new QHBoxLayout(targetRow_);
  layout->setContentsMargins({});
  layout->addWidget(new QLabel(tr("Target"), targetRow_));
  layout->addWidget(target_);
  targetNote_ = append(new Note(this), "TargetNote");
  targetNote_->hide();
  connect(target_, &QLineEdit::editingFinished, this, &CompressionWidget::meetTarget);
}

void CompressionWidget::appendReport()
{
  reportHeading_ = appendHeading(tr("Measured"));
  report_ = append(
    new FigureTable({ tr("Ratio"), tr("Max error"), tr("PSNR"), tr("Time"), tr("On") }, this),
    "Report");
  whenModified([this] { showReport({}); }); // Apply does not execute a filter that nothing shows
  whenExecuted([this] { showReport(fetchRows(proxy(), 1)); });
}

const char* CompressionWidget::parameter() const
{
  const auto mode = static_cast<std::size_t>(pending("Mode"));
  return mode < kParameters.size() ? kParameters[mode] : nullptr;
}

void CompressionWidget::choose(double value)
{
  if (parameter() && modeOfCurve_ == pending("Mode"))
  {
    setPending(parameter(), value);
  }
}

void CompressionWidget::takeEstimate()
{
  const Rows series = estimator_->rows(1);
  curve_ = Curve(estimator_->rows(0), series);
  modeOfCurve_ = pending("Mode");
  plot_->setCurve(curve_);
  plot_->setVisible(parameter() != nullptr);
  targetRow_->setVisible(parameter() != nullptr);
  targetRow_->setEnabled(!series.isEmpty());
  auto* widget = parameter() ? dynamic_cast<ParameterWidget*>(widgetOf(parameter())) : nullptr;
  if (widget && !series.isEmpty())
  {
    widget->slider()->setEnds(
      series.front()["Parameter"].toDouble(), series.back()["Parameter"].toDouble());
  }
  showPrediction();
}

// While the user drags, this reads the curve that is at hand. The server's figures follow.
void CompressionWidget::showPrediction()
{
  const std::optional<CurvePoint> point = pending("Mode") == modeOfCurve_
    ? curve_.at(parameter() ? pending(parameter()) : 0)
    : std::nullopt;
  plot_->setMark(point);
  prediction_->headerItem()->setText(
    2, curve_.hasSeveralArrays ? tr("Error / range") : tr("Max error"));
  // Where the mode sets no bound, the worst value may well lie outside the sample.
  const QLatin1String name(parameter());
  const bool isBounded = name != QLatin1String("Rate") && name != QLatin1String("Precision");
  const QString atLeast = isBounded ? QString() : QString(QChar(0x2265));
  prediction_->setRow(0,
    point ? QStringList{ sizeText(point->bytes), numberText(curve_.rawBytes / point->bytes),
              atLeast + errorText(point->error), decibelText(point->psnr) }
          : QStringList{});
}

void CompressionWidget::meetTarget()
{
  const QString text = target_->text().trimmed();
  const std::optional<Target> target = parseTarget(text);
  QString note =
    target || text.isEmpty() ? "" : tr("Type a ratio such as 10:1, or a size such as 50 MB.");
  const Curve found(target
      ? estimator_->rowsFor(target->isRatio ? "TargetRatio" : "TargetBytes", target->value)
      : Rows(),
    {});
  if (target && !found.points.empty())
  {
    const CurvePoint& point = found.points.front();
    if (point.bytes > (target->isRatio ? found.rawBytes / target->value : target->value))
    {
      note = tr("%1 is out of reach in this mode. This is the nearest.").arg(text);
    }
    target_->clear(); // it would be wrong after the next drag
    choose(point.parameter);
    Q_EMIT changeFinished();
  }
  targetNote_->setText(note);
  targetNote_->setVisible(!note.isEmpty());
}

void CompressionWidget::showReport(const Rows& rows)
{
  report_->clear();
  for (const QVariantHash& row : rows)
  {
    const QString size = sizeText(row["CompressedBytes"].toDouble());
    const QString name = row["Array"].toString();
    const QString details =
      tr("%1: %2 of %3. No value is off by more than %4% of itself. The mean has moved by %5.")
        .arg(name, size, sizeText(row["RawBytes"].toDouble()),
          errorText(100 * row["MaxRelativeError"].toDouble()),
          QString::number(row["MeanShift"].toDouble(), 'g', 2));
    report_->embolden(report_->addCaption(name, details));
    report_->addRow({ numberText(row["Ratio"].toDouble()), errorText(row["MaxError"].toDouble()),
      decibelText(row["PSNR"].toDouble()), timeText(row["Seconds"].toDouble()),
      row["Backend"].toString() });
    if (const QString note = row["Note"].toString(); !note.isEmpty())
    {
      report_->addCaption(note, note);
    }
  }
  reportHeading_->setVisible(!rows.isEmpty());
  report_->setVisible(!rows.isEmpty());
}

} // namespace vkern::ui
