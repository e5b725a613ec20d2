#pragma once

#include "ServerTable.h"

#include <vtkSmartPointer.h>

#include <QWidget>

class QLabel;
class QPushButton;
class QTimer;
class vtkSMSourceProxy;

namespace vkern::ui
{

/// Keeps an estimate on the server in step with a filter's input and with what its panel shows.
/// It is visible only to say why there is no estimate.
class Estimator : public QWidget
{
  Q_OBJECT

public:
  static bool existsFor(vtkSMProxy* filter);

  /// For an input of more than `largestUnasked` bytes, it waits for a click on its button.
  Estimator(vtkSMProxy* filter, double largestUnasked, QWidget* panel);
  ~Estimator() override;

  /// Of the last estimate. Empty if there is none.
  Rows rows(int port) const;

  /// Estimates at once, with `property` of the estimate at `value`, and gives the first table.
  Rows rowsFor(const char* property, double value);

Q_SIGNALS:
  void changed();

protected:
  bool eventFilter(QObject* watched, QEvent* event) override;

private:
  void refresh();
  bool mayEstimate();
  void run();

  vtkSMProxy* filter_;
  double largestUnasked_;
  vtkSmartPointer<vtkSMSourceProxy> estimate_;
  vtkSmartPointer<vtkSMProxy> errors_;
  QMetaObject::Connection inputUpdates_;
  bool isAsked_ = false;
  bool hasEstimate_ = false;

  QTimer* delay_;
  QLabel* reason_;
  QPushButton* button_;
};

} // namespace vkern::ui
