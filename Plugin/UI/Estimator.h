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

/// Keeps an estimate on the server up to date with a filter's input and with the values in its
/// panel. The widget is visible only when it has to explain why there is no estimate.
class Estimator : public QWidget
{
  Q_OBJECT

public:
  static bool existsFor(vtkSMProxy* filter);

  /// If the input has more than `largestUnasked` bytes, the estimator waits for a click on its
  /// button.
  Estimator(vtkSMProxy* filter, double largestUnasked, QWidget* panel);
  ~Estimator() override;

  /// Returns the last estimate's table on output `port`, or no rows if there is no estimate.
  Rows rows(int port) const;

  /// Runs the estimate immediately with its `property` set to `value`, and returns the first table.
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
