#pragma once

#include "Curve.h"

#include <QWidget>

namespace vkern::ui
{

/// Plots size against error on logarithmic axes. The user picks a parameter by clicking or dragging
/// on the curve.
class CurvePlot : public QWidget
{
  Q_OBJECT

public:
  explicit CurvePlot(QWidget* parent);

  void setCurve(const Curve& curve);
  void setMark(const std::optional<CurvePoint>& mark);

  QSize sizeHint() const override;

Q_SIGNALS:
  void picked(double parameter);
  void released();

protected:
  void paintEvent(QPaintEvent* event) override;
  void mousePressEvent(QMouseEvent* event) override;
  void mouseMoveEvent(QMouseEvent* event) override;
  void mouseReleaseEvent(QMouseEvent* event) override;

private:
  /// Maps values to a logarithmic axis. Values outside its range are clamped to its ends.
  struct Axis
  {
    double lowest = 1;
    double highest = 1;

    double shareOf(double value) const;

    /// Returns the powers of `base` that lie on the axis, thinned out to about `most` of them.
    std::vector<double> ticks(double base, double most) const;
  };

  QRectF frame() const;
  QPointF placeOf(const CurvePoint& point) const;
  void paintAxes(QPainter& painter) const;

  Curve curve_;
  std::optional<CurvePoint> mark_;
  Axis errors_;
  Axis sizes_;
};

} // namespace vkern::ui
