#include "vtkVolumeKernelsWriter.h"

#include "Draft.h"
#include "Running.h"
#include "runtime/Error.h"

#include <vtkDataObject.h>
#include <vtkErrorCode.h>
#include <vtkInformation.h>

int vtkVolumeKernelsWriter::FillInputPortInformation(int /*port*/, vtkInformation* information)
{
  information->Set(INPUT_REQUIRED_DATA_TYPE(), "vtkDataObject");
  return 1;
}

void vtkVolumeKernelsWriter::WriteData()
{
  const std::optional<std::string> problem = vkern::problemOf(
    [&]
    {
      vkern::requireOneRank();
      vtkDataObject* data = this->GetInput();
      // That is what a filter gives when it has failed.
      if (data->GetNumberOfElements(vtkDataObject::POINT) == 0 &&
        std::filesystem::exists(this->FileName))
      {
        throw vkern::InputError("the input is empty, and would replace an earlier file. Mend the "
                                "pipeline, or delete the file first");
      }
      vkern::Draft draft(this->FileName);
      this->WriteTo(draft.path(), data);
      draft.publish();
    });
  this->SetErrorCode(problem ? vtkErrorCode::UnknownError : vtkErrorCode::NoError);
  if (problem && !problem->empty())
  {
    vtkErrorMacro(<< "Cannot write '" << this->FileName << "': " << *problem
                  << (problem->back() == '.' ? "" : "."));
  }
}
