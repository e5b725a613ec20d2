/**
 * @class vtkErrorCatcher
 * @brief Keeps an algorithm's errors from the output window, and gives that of its last execution.
 *
 * A panel estimates while the user types, and a number that is half typed is no cause for alarm.
 */
#pragma once

#include "VolumeKernelsRemotingModule.h"

#include <vtkObject.h>

#include <string>

class vtkAlgorithm;

class VOLUMEKERNELSREMOTING_EXPORT vtkErrorCatcher : public vtkObject
{
public:
  static vtkErrorCatcher* New();
  vtkTypeMacro(vtkErrorCatcher, vtkObject);

  /// For as long as the algorithm lives.
  void Watch(vtkAlgorithm* algorithm);

  /// Without the file, line and class that VTK puts in front. Empty if there was no error.
  vtkGetCharFromStdStringMacro(Message);

  vtkErrorCatcher(const vtkErrorCatcher&) = delete;
  void operator=(const vtkErrorCatcher&) = delete;

protected:
  vtkErrorCatcher() = default;
  ~vtkErrorCatcher() override = default;

private:
  void Note(vtkObject* caller, unsigned long event, void* text);

  std::string Message;
};
