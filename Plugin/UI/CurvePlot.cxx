#include "CurvePlot.h"

#include "Labels.h"

#include <QMouseEvent>
#include <QPainter>

#include <algorithm>

namespace vkern::ui
{
namespace
{

constexpr int kHeightInLines = 9;
constexpr double kGap = 4;
constexpr double kMarkRadius = 4;

QColor withOpacity(QColor color, int percent)
{
  color.setAlpha(255 * percent / 100);
  return color;
}

} // namespace

double CurvePlot::Axis::shareOf(double value) const
{
  return std::log(std::clamp(value, lowest, highest) / lowest) / std::log(highest / lowest);
}

std::vector<double> CurvePlot::Axis::ticks(double base, double most) const
{
  const auto exponentOf = [base](double value) { return std::log(value) / std::log(base); };
  const int step = static_cast<int>(std::ceil(exponentOf(highest / lowest) / qMax(most, 1.0)));
  std::vector<double> ticks;
  for (int power = step * static_cast<int>(std::ceil(exponentOf(lowest) / step));
    power <= exponentOf(highest); power += step)
  {
    ticks.push_back(std::pow(base, power));
  }
  return ticks;
}

CurvePlot::CurvePlot(QWidget* parent)
  : QWidget(parent)
{
  setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);
  setCursor(Qt::CrossCursor);
  setToolTip(tr("Click or drag to choose a point on the curve."));
  setCurve({});
}

void CurvePlot::setCurve(const Curve& curve)
{
  curve_ = curve;
  const auto axisOf = [&](double CurvePoint::* value, double margin)
  {
    Axis axis{ HUGE_VAL, 0 };
    for (const CurvePoint& point : curve.points)
    {
      if (point.*value > 1e-300 && point.*value < 1e300)
      {
        axis = { qMin(axis.lowest, point.*value), qMax(axis.highest, point.*value) };
      }
    }
    return axis.highest > 0 ? Axis{ axis.lowest / margin, axis.highest * margin } : Axis{ 1, 2 };
  };
  errors_ = axisOf(&CurvePoint::error, 2);
  sizes_ = axisOf(&CurvePoint::bytes, 1.5);
  update();
}

void CurvePlot::setMark(const std::optional<CurvePoint>& mark)
{
  mark_ = mark;
  update();
}

QSize CurvePlot::sizeHint() const
{
  return { 0, kHeightInLines * fontMetrics().height() };
}

QRectF CurvePlot::frame() const
{
  const double left = fontMetrics().horizontalAdvance("512 MiB") + kGap;
  return QRectF(rect()).adjusted(left + 0.5, 0.5, -0.5, -2 * fontMetrics().height() - 0.5);
}

QPointF CurvePlot::placeOf(const CurvePoint& point) const
{
  const QRectF area = frame();
  return { area.left() + area.width() * errors_.shareOf(point.error),
    area.bottom() - area.height() * sizes_.shareOf(point.bytes) };
}

void CurvePlot::paintAxes(QPainter& painter) const
{
  const QRectF area = frame();
  const double line = fontMetrics().height();
  const auto tick = [&](const QLineF& gridLine, QRectF box, int alignment, const QString& text)
  {
    painter.setPen(withOpacity(palette().text().color(), 12));
    painter.drawLine(gridLine);
    box.translate(qMin(width() - box.right(), 0.0), qMax(-box.top(), 0.0));
    painter.setPen(palette().windowText().color());
    painter.drawText(box, alignment, text);
  };
  for (const double bytes : sizes_.ticks(2, area.height() / (1.2 * line)))
  {
    const double y = placeOf({ 0, bytes }).y();
    tick({ area.left(), y, area.right(), y }, { 0, y - line / 2, area.left() - kGap, line },
      Qt::AlignRight, sizeText(bytes));
  }
  const double widest = fontMetrics().horizontalAdvance("-1e-10");
  for (const double error : errors_.ticks(10, area.width() / widest))
  {
    const QString text = QString("1e%1").arg(qRound(std::log10(error)));
    const double x = placeOf({ 0, 0, error }).x();
    const double length = fontMetrics().horizontalAdvance(text) + 2;
    tick({ x, area.top(), x, area.bottom() }, { x - length / 2, area.bottom() + 1, length, line },
      Qt::AlignHCenter, text);
  }
  painter.setPen(palette().windowText().color());
  painter.drawText(QRectF(area.left(), height() - line, area.width(), line), Qt::AlignHCenter,
    curve_.hasSeveralArrays ? tr("Max error / range") : tr("Max error"));
}

void CurvePlot::paintEvent(QPaintEvent* /*event*/)
{
  QPainter painter(this);
  painter.setRenderHint(QPainter::Antialiasing);
  painter.setPen(withOpacity(palette().text().color(), 35));
  painter.setBrush(palette().base());
  painter.drawRect(frame());
  if (curve_.points.empty())
  {
    return;
  }
  paintAxes(painter);

  QPolygonF line;
  for (const CurvePoint& point : curve_.points)
  {
    line << placeOf(point);
  }
  painter.setPen(QPen(palette().color(QPalette::Active, QPalette::Highlight), 2));
  painter.drawPolyline(line);
  if (mark_)
  {
    painter.setPen(palette().base().color());
    painter.setBrush(palette().text());
    painter.drawEllipse(placeOf(*mark_), kMarkRadius, kMarkRadius);
  }
}

void CurvePlot::mousePressEvent(QMouseEvent* event)
{
  mouseMoveEvent(event);
}

void CurvePlot::mouseMoveEvent(QMouseEvent* event)
{
  if (!event->buttons().testFlag(Qt::LeftButton) || curve_.points.size() < 2)
  {
    return;
  }
  const auto dot = QPointF::dotProduct;
  double nearest = HUGE_VAL;
  double parameter = 0;
  for (auto next = curve_.points.begin() + 1; next != curve_.points.end(); ++next)
  {
    const QPointF along = placeOf(*next) - placeOf(next[-1]);
    const QPointF toMouse = event->pos() - placeOf(next[-1]);
    const double share =
      along.isNull() ? 0 : std::clamp(dot(toMouse, along) / dot(along, along), 0.0, 1.0);
    if (const QPointF miss = toMouse - share * along; dot(miss, miss) < nearest)
    {
      nearest = dot(miss, miss);
      parameter = between(next[-1].parameter, next->parameter, share);
    }
  }
  Q_EMIT picked(roundedForDragging(parameter));
}

void CurvePlot::mouseReleaseEvent(QMouseEvent* /*event*/)
{
  Q_EMIT released();
}

} // namespace vkern::ui
