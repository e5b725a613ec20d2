/**
 * @class vtkErrorCatcher
 * @brief Keeps an algorithm's errors from the output window, and returns its last error.
 *
 * The panel runs estimates while the user types, so a half-typed number must not raise an alarm.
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

  /// Catches the algorithm's errors for as long as the algorithm lives.
  void Watch(vtkAlgorithm* algorithm);

  /// Returns the error of the last execution, without the file, line and class that VTK puts in
  /// front. The text is empty if there was no error.
  vtkGetCharFromStdStringMacro(Message);

protected:
  vtkErrorCatcher() = default;
  ~vtkErrorCatcher() override = default;

private:
  void Note(vtkObject* caller, unsigned long event, void* text);

  std::string Message;
};
