// Lets the user abort a filter that runs in the client's own process.
//
// ParaView handles no events while a filter runs, so its abort button is never enabled. Handling
// events here would re-enter the pipeline. The watcher therefore polls the mouse pointer and the
// modifier keys, which can be read without events.
#pragma once

#include <pqCoreUtilities.h>
#include <vtkAlgorithm.h>
#include <vtkCommand.h>
#include <vtkSMProxy.h>
#include <vtkWeakPointer.h>

#include <QCursor>
#include <QElapsedTimer>
#include <QGuiApplication>
#include <QMainWindow>
#include <QStatusBar>

namespace vkern::ui
{

class AbortWatcher : public QObject
{
public:
  AbortWatcher(vtkSMProxy* filter, QObject* parent)
    : QObject(parent)
    , filter_(filter)
    , algorithm_(vtkAlgorithm::SafeDownCast(filter->GetClientSideObject()))
  {
    if (algorithm_)
    {
      for (const auto event :
        { vtkCommand::StartEvent, vtkCommand::ProgressEvent, vtkCommand::EndEvent })
      {
        observers_ << algorithm_->AddObserver(event, this, &AbortWatcher::watch);
      }
    }
  }

  ~AbortWatcher() override
  {
    while (algorithm_ && !observers_.isEmpty())
    {
      algorithm_->RemoveObserver(observers_.takeLast());
    }
  }

  /// Returns whether the filter's last execution was aborted.
  bool hasAborted() const { return hasAborted_; }

  /// Marks an aborted filter as modified, so that it executes again. VTK would otherwise treat the
  /// aborted output as up to date.
  void allowRetry()
  {
    if (hasAborted_ && algorithm_)
    {
      algorithm_->Modified();
      filter_->MarkModified(filter_);
    }
  }

private:
  static constexpr int kLongMilliseconds = 300;

  void watch(vtkObject* /*caller*/, unsigned long event, void* /*data*/)
  {
    auto* window = qobject_cast<QMainWindow*>(pqCoreUtilities::mainWidget());
    if (!window)
    {
      return;
    }
    QStatusBar* bar = window->statusBar();
    const QString hint = tr("To abort, point here and hold Shift.");
    if (event == vtkCommand::StartEvent)
    {
      algorithm_->SetAbortExecute(0); // VTK leaves this flag set after an abort
      running_.start();
    }
    else if (event == vtkCommand::EndEvent)
    {
      hasAborted_ = algorithm_->GetAbortExecute();
      if (bar->currentMessage() == hint)
      {
        bar->clearMessage();
      }
    }
    else if (event == vtkCommand::ProgressEvent && running_.hasExpired(kLongMilliseconds))
    {
      bar->showMessage(hint);
      if (QGuiApplication::queryKeyboardModifiers() == Qt::ShiftModifier &&
        bar->rect().contains(bar->mapFromGlobal(QCursor::pos())))
      {
        algorithm_->SetAbortExecute(1);
      }
    }
  }

  vtkSMProxy* filter_;
  vtkWeakPointer<vtkAlgorithm> algorithm_; // null on a remote server
  QList<unsigned long> observers_;
  QElapsedTimer running_;
  bool hasAborted_ = false;
};

} // namespace vkern::ui
