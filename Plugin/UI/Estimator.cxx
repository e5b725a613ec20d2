#include "Estimator.h"

#include "Labels.h"

#include <pqApplicationCore.h>
#include <pqCoreUtilities.h>
#include <pqPipelineSource.h>
#include <pqServer.h>
#include <pqServerManagerModel.h>
#include <pqTimeKeeper.h>
#include <pqTimer.h>
#include <pqUndoStack.h>
#include <vtkCommand.h>
#include <vtkPVDataInformation.h>
#include <vtkSMPropertyIterator.h>
#include <vtkSMSessionProxyManager.h>
#include <vtkSMSourceProxy.h>
#include <vtkSMUncheckedPropertyHelper.h>
#include <vtkSMVectorProperty.h>

#include <QGuiApplication>
#include <QHBoxLayout>
#include <QPushButton>

namespace vkern::ui
{
namespace
{

// The delay is long enough to merge the changes of one edit, and too short to notice.
constexpr int kDelayMilliseconds = 30;

std::string estimateNameOf(vtkSMProxy* filter)
{
  return std::string(filter->GetXMLName()) + "Estimate";
}

/// Returns the properties that hold numbers or text and that the user sets.
std::vector<vtkSMProperty*> settingsOf(vtkSMProxy* proxy)
{
  std::vector<vtkSMProperty*> settings;
  const auto each = vtk::TakeSmartPointer(proxy->NewPropertyIterator());
  for (each->Begin(); !each->IsAtEnd(); each->Next())
  {
    vtkSMProperty* property = each->GetProperty();
    if (vtkSMVectorProperty::SafeDownCast(property) && !property->GetInformationOnly())
    {
      settings.push_back(property);
    }
  }
  return settings;
}

pqPipelineSource* inputOf(vtkSMProxy* filter)
{
  return pqApplicationCore::instance()->getServerManagerModel()->findItem<pqPipelineSource*>(
    vtkSMPropertyHelper(filter, "Input").GetAsProxy());
}

} // namespace

bool Estimator::existsFor(vtkSMProxy* filter)
{
  return filter->GetSessionProxyManager()->HasDefinition("filters", estimateNameOf(filter).c_str());
}

Estimator::Estimator(vtkSMProxy* filter, double largestUnasked, QWidget* panel)
  : QWidget(panel)
  , filter_(filter)
  , largestUnasked_(largestUnasked)
  , delay_(new pqTimer(this))
  , reason_(new Note(this))
  , button_(new QPushButton(tr("Estimate"), this))
{
  auto* layout = new QHBoxLayout(this);
  layout->setContentsMargins({});
  layout->addWidget(reason_, 1);
  layout->addWidget(button_);
  hide();

  delay_->setSingleShot(true);
  delay_->setInterval(kDelayMilliseconds);
  connect(delay_, &QTimer::timeout, this, &Estimator::refresh);
  connect(button_, &QPushButton::clicked, this,
    [this]
    {
      isAsked_ = true;
      delay_->start();
    });
  std::vector<vtkSMProperty*> watched = settingsOf(filter);
  watched.push_back(filter->GetProperty("Input"));
  for (vtkSMProperty* property : watched)
  {
    for (const auto event :
      { vtkCommand::ModifiedEvent, vtkCommand::UncheckedPropertyModifiedEvent })
    {
      pqCoreUtilities::connect(property, event, delay_, SLOT(start()));
    }
  }
  panel->installEventFilter(this);
}

Estimator::~Estimator() = default;

bool Estimator::eventFilter(QObject* /*watched*/, QEvent* event)
{
  if (event->type() == QEvent::Show)
  {
    delay_->start();
  }
  return false;
}

Rows Estimator::rows(int port) const
{
  return hasEstimate_ ? fetchRows(estimate_, port) : Rows();
}

Rows Estimator::rowsFor(const char* property, double value)
{
  if (!hasEstimate_)
  {
    return {};
  }
  const pqScopedUndoExclude unrecorded;
  vtkSMPropertyHelper(estimate_, property).Set(value);
  run();
  Rows found = rows(0);
  estimate_->GetProperty(property)->ResetToXMLDefaults();
  delay_->start();
  return found;
}

void Estimator::refresh()
{
  if (!parentWidget()->isVisible())
  {
    return;
  }
  // The window waits for the server, which it must not while the user drags.
  if (QGuiApplication::mouseButtons() != Qt::NoButton)
  {
    delay_->start();
    return;
  }
  hasEstimate_ = false;
  if (mayEstimate())
  {
    run();
  }
  setVisible(!hasEstimate_);
  Q_EMIT changed();
}

bool Estimator::mayEstimate()
{
  disconnect(inputUpdates_);
  button_->hide();
  pqPipelineSource* input = inputOf(filter_);
  if (input)
  {
    inputUpdates_ = connect(input, qOverload<pqPipelineSource*>(&pqPipelineSource::dataUpdated),
      delay_, qOverload<>(&QTimer::start));
  }
  if (!input || input->modifiedState() == pqProxy::UNINITIALIZED)
  {
    reason_->setText(tr("Apply the input first."));
    return false;
  }
  vtkPVDataInformation* data = input->getSourceProxy()->GetDataInformation(
    vtkSMPropertyHelper(filter_, "Input").GetOutputPort());
  const bool isEmpty = data->GetNumberOfPoints() == 0; // or nothing has asked for it yet
  if (!isAsked_ && (isEmpty || 1024. * data->GetMemorySize() > largestUnasked_))
  {
    reason_->setText(isEmpty ? tr("The input has no data yet.")
                             : tr("The input is large, so this takes a while."));
    button_->show();
    return false;
  }
  return true;
}

void Estimator::run()
{
  const pqScopedUndoExclude unrecorded;
  vtkSMSessionProxyManager* proxies = filter_->GetSessionProxyManager();
  // These proxies are never registered, which keeps them out of the pipeline browser, state files
  // and traces.
  if (!estimate_)
  {
    estimate_ = vtk::TakeSmartPointer(vtkSMSourceProxy::SafeDownCast(
      proxies->NewProxy("filters", estimateNameOf(filter_).c_str())));
    errors_ = vtk::TakeSmartPointer(proxies->NewProxy("volume_kernels_helpers", "ErrorCatcher"));
    vtkSMPropertyHelper(errors_, "Algorithm").Set(estimate_);
  }
  estimate_->GetProperty("Input")->Copy(filter_->GetProperty("Input"));
  for (vtkSMProperty* setting : settingsOf(filter_))
  {
    vtkSMPropertyHelper(estimate_, setting->GetXMLName())
      .Copy(vtkSMUncheckedPropertyHelper(setting));
  }
  estimate_->UpdateVTKObjects();
  errors_->UpdateVTKObjects();
  estimate_->UpdatePipeline(inputOf(filter_)->getServer()->getTimeKeeper()->getTime());

  errors_->UpdatePropertyInformation();
  reason_->setText(vtkSMPropertyHelper(errors_, "Message").GetAsString());
  hasEstimate_ = reason_->text().isEmpty();
}

} // namespace vkern::ui
