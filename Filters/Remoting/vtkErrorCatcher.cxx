#include "Remoting/vtkErrorCatcher.h"

#include <vtkAlgorithm.h>
#include <vtkCommand.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkErrorCatcher);

void vtkErrorCatcher::Watch(vtkAlgorithm* algorithm)
{
  if (algorithm)
  {
    algorithm->AddObserver(vtkCommand::StartEvent, this, &vtkErrorCatcher::Note);
    algorithm->AddObserver(vtkCommand::ErrorEvent, this, &vtkErrorCatcher::Note);
  }
}

void vtkErrorCatcher::Note(vtkObject* /*caller*/, unsigned long event, void* text)
{
  this->Message = event == vtkCommand::ErrorEvent ? static_cast<const char*>(text) : "";
  const std::string afterAddress = "): ";
  if (const std::size_t place = this->Message.find(afterAddress); place != std::string::npos)
  {
    this->Message.erase(0, place + afterAddress.size());
  }
  this->Message.erase(this->Message.find_last_not_of('\n') + 1);
}
