#pragma once

#include "Curve.h"
#include "GroupWidget.h"

class QLabel;
class QLineEdit;

namespace vkern::ui
{

class CurvePlot;
class Estimator;
class FigureTable;

/// ZFPCompress's mode and parameter, what they would give, and what they gave.
class CompressionWidget : public GroupWidget
{
public:
  CompressionWidget(vtkSMProxy* proxy, vtkSMPropertyGroup* group, QWidget* parent);

private:
  void appendEstimate();
  void appendTarget();
  void appendReport();

  /// The property that the pending mode reads. Null for Lossless.
  const char* parameter() const;
  void choose(double value);

  void takeEstimate();
  void showPrediction();
  void meetTarget();
  void showReport(const Rows& rows);

  Curve curve_;
  const char* parameterOfCurve_ = nullptr;

  Estimator* estimator_ = nullptr;
  CurvePlot* plot_ = nullptr;
  FigureTable* prediction_ = nullptr;
  QWidget* targetRow_ = nullptr;
  QLineEdit* target_ = nullptr;
  QLabel* targetNote_ = nullptr;
  QWidget* reportHeading_ = nullptr;
  FigureTable* report_ = nullptr;
};

} // namespace vkern::ui
