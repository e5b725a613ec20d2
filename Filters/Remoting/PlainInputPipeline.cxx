#include "Remoting/PlainInputPipeline.h"

#include "Arrays/LazyValues.h"
#include "Core/Failure.h"
#include "Grid/FillValues.h"
#include "Grid/Parallel.h"
#include "Remoting/PlainInputs.h"

#include <vtkAlgorithm.h>
#include <vtkCommand.h>
#include <vtkCompositeDataSet.h>
#include <vtkDataSet.h>
#include <vtkInformation.h>
#include <vtkInformationIntegerKey.h>
#include <vtkInformationObjectBaseKey.h>
#include <vtkInformationVector.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>
#include <vtkPVCompositeDataPipeline.h>
#include <vtkWeakPointer.h>

#include <optional>

namespace vkern
{
namespace
{

/// Empties outputs that were made from values which could not be read.
void discard(vtkInformationVector* outputs)
{
  for (int port = 0; port < outputs->GetNumberOfInformationObjects(); ++port)
  {
    if (vtkDataObject* output = vtkDataObject::GetData(outputs, port))
    {
      output->Initialize();
    }
  }
}

/// Keeps PlainInputs around the executions of an algorithm that has another executive.
class vtkPlainInputObserver : public vtkCommand
{
public:
  static void Watch(vtkAlgorithm* consumer)
  {
    static auto* const isWatched = new vtkInformationIntegerKey("IS_WATCHED", "VolumeKernels");
    if (!consumer->GetInformation()->Has(isWatched))
    {
      consumer->GetInformation()->Set(isWatched, 1);
      const auto observer = vtk::TakeSmartPointer(new vtkPlainInputObserver(consumer));
      consumer->AddObserver(StartEvent, observer);
      consumer->AddObserver(EndEvent, observer);
    }
  }

  /// A consumer that loops over time steps starts only once. Until it ends, this therefore also
  /// acts whenever one of its producers has made another step.
  void Execute(vtkObject* caller, unsigned long event, void* /*data*/) override
  {
    if (caller == this->Consumer)
    {
      this->Stop();
      if (event == StartEvent)
      {
        this->Start();
      }
      else if (LazyValues::failureCount() != this->FailuresBefore)
      {
        this->Fail();
      }
    }
    if (this->Inputs)
    {
      this->Inputs->replaceIn(this->Consumer->GetExecutive()->GetInputInformation());
    }
  }

private:
  explicit vtkPlainInputObserver(vtkAlgorithm* consumer)
    : Consumer(consumer)
  {
  }

  void Start()
  {
    LazyValues::endPauses();
    this->FailuresBefore = LazyValues::failureCount();
    this->Inputs.emplace(this->Consumer);
    for (int port = 0; port < this->Consumer->GetNumberOfInputPorts(); ++port)
    {
      for (int index = 0; index < this->Consumer->GetNumberOfInputConnections(port); ++index)
      {
        if (vtkAlgorithm* producer = this->Consumer->GetInputAlgorithm(port, index))
        {
          this->Producers.emplace_back(producer)->AddObserver(EndEvent, this);
        }
      }
    }
  }

  /// The executive has looked for an abort already, so the outputs are marked here.
  void Fail()
  {
    vtkInformationVector* outputs = this->Consumer->GetExecutive()->GetOutputInformation();
    discard(outputs);
    for (int port = 0; port < outputs->GetNumberOfInformationObjects() && !allRanks().areSeveral();
      ++port)
    {
      outputs->GetInformationObject(port)->Set(vtkAlgorithm::ABORTED(), 1);
    }
  }

  void Stop()
  {
    for (const vtkSmartPointer<vtkAlgorithm>& producer : this->Producers)
    {
      producer->RemoveObserver(this);
    }
    this->Producers.clear();
    this->Inputs.reset();
  }

  vtkWeakPointer<vtkAlgorithm> Consumer;
  std::vector<vtkSmartPointer<vtkAlgorithm>> Producers;
  std::optional<PlainInputs> Inputs;
  Index FailuresBefore = 0;
};

/// Resample To Image makes new arrays when it runs on several ranks, without the old ones' keys.
void handOnResampledFillValues(
  vtkAlgorithm* algorithm, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  if (algorithm->IsA("vtkPResampleToImage") && allRanks().areSeveral())
  {
    const auto blocks = vtkCompositeDataSet::GetDataSets(vtkDataObject::GetData(inputs[0]));
    vtkDataSetAttributes* points =
      vtkDataSet::GetData(outputs)->GetAttributes(vtkDataObject::POINT);
    setFillValues(points, fillValuesOf(blocks, true));
    setFillValues(points, fillValuesOf(blocks, false));
  }
}

void repeatRequestInformation(
  vtkAlgorithm* algorithm, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkNew<vtkInformation> request;
  request->Set(vtkDemandDrivenPipeline::REQUEST_INFORMATION());
  algorithm->ProcessRequest(request, inputs, outputs);
}

/// Histogram 2D takes bare pointers to its arrays during REQUEST_INFORMATION, and reads through
/// them as late as in its destructor. It therefore takes them anew, and the arrays live as long as
/// it.
void renewHistogram2DPointers(
  vtkAlgorithm* histogram, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  if (!histogram->IsA("vtkPVExtractHistogram2D"))
  {
    return;
  }
  repeatRequestInformation(histogram, inputs, outputs);
  if (vtkDataObject* input = vtkDataObject::GetData(inputs[0]))
  {
    static auto* const lastInput = new vtkInformationObjectBaseKey("LAST_INPUT", "VolumeKernels");
    const auto copy = vtk::TakeSmartPointer(input->NewInstance());
    copy->ShallowCopy(input);
    histogram->GetInformation()->Set(lastInput, copy);
  }
}

class vtkPlainInputPipeline : public vtkPVCompositeDataPipeline
{
public:
  vtkTypeMacro(vtkPlainInputPipeline, vtkPVCompositeDataPipeline);
  static vtkPlainInputPipeline* New() { VTK_STANDARD_NEW_BODY(vtkPlainInputPipeline); }

  int CallAlgorithm(vtkInformation* request, int direction, vtkInformationVector** inputs,
    vtkInformationVector* outputs) override
  {
    if (!request->Has(REQUEST_DATA()))
    {
      return this->Superclass::CallAlgorithm(request, direction, inputs, outputs);
    }
    LazyValues::endPauses();
    const Index failuresBefore = LazyValues::failureCount();
    PlainInputs plain(this->Algorithm);
    // Other ranks may be waiting for this one, which therefore runs on its empty input.
    const bool isAlone = !allRanks().areSeveral();
    // A filter's loop over time must also run to its end.
    const bool runs = plain.replaceIn(inputs) || !isAlone ||
      (this->ContinueExecuting && this->GetNumberOfOutputPorts() > 0);
    if (runs)
    {
      renewHistogram2DPointers(this->Algorithm, inputs, outputs);
    }
    const bool succeeded =
      runs && this->Superclass::CallAlgorithm(request, direction, inputs, outputs);
    handOnResampledFillValues(this->Algorithm, inputs, outputs);
    this->EndFailedTimeLoop(request, inputs, outputs);
    if (LazyValues::failureCount() == failuresBefore)
    {
      return succeeded;
    }
    discard(outputs);
    // An algorithm that is marked runs again, which one rank must not do without the others.
    return isAlone ? markAsFailed(this->Algorithm, request) : succeeded;
  }

protected:
  /// A failure upstream modifies the pipeline. In the midst of a loop over time, this request would
  /// then drop the steps that the algorithm has gathered, and the loop would never end.
  int ExecuteInformation(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs) override
  {
    return (this->ContinueExecuting && this->Algorithm->IsA("vtkMultiTimeStepAlgorithm")) ||
      this->Superclass::ExecuteInformation(request, inputs, outputs);
  }

private:
  /// Marks the result of a loop over time as failed if any of its steps has.
  void EndFailedTimeLoop(
    vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
  {
    // VTK looks for the mark of a failure only at the first step of a loop over time.
    if (this->ContinueExecuting && this->CheckAbortedInput(inputs))
    {
      this->Algorithm->SetAbortOutput(true);
    }
    // A failed loop is run again, and a vtkTemporalAlgorithm would resume where it has ended.
    if (this->ContinueExecuting && !request->Has(CONTINUE_EXECUTING()) &&
      this->Algorithm->GetAbortOutput() && this->GetNumberOfOutputPorts() > 0)
    {
      repeatRequestInformation(this->Algorithm, inputs, outputs);
    }
  }
};

} // namespace

void installPlainInputPipeline()
{
  vtkAlgorithm::SetDefaultExecutivePrototype(vtkNew<vtkPlainInputPipeline>());
}

void keepInputsPlain(vtkAlgorithm* algorithm)
{
  if (!vtkPlainInputPipeline::SafeDownCast(algorithm->GetExecutive()))
  {
    vtkPlainInputObserver::Watch(algorithm);
  }
}

} // namespace vkern
