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

/// Shows ZFPCompress's mode and parameter, the estimated size and error, and the measured results
/// of the last execution.
class CompressionWidget : public GroupWidget
{
public:
  CompressionWidget(vtkSMProxy* proxy, vtkSMPropertyGroup* group, QWidget* parent);

private:
  void appendEstimate();
  void appendTarget();
  void appendReport();

  /// Returns the name of the property that the pending mode uses, or null for Lossless.
  const char* parameter() const;
  void choose(double value);

  void takeEstimate();
  void showPrediction();
  void meetTarget();
  void showReport(const Rows& rows);

  Curve curve_;
  double modeOfCurve_ = -1;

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
