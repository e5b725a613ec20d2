#include "IO/Vkh5/vtkVKH5Writer.h"

#include "Core/Execution.h"
#include "Grid/Parallel.h"
#include "IO/Vkh5/Vkh5Dataset.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkVKH5Writer);

void vtkVKH5Writer::WriteTo(const std::string& path, vtkDataObject* data)
{
  vkern::vkh5::writeFile(path, data, vkern::progressOf(this), vkern::allRanks());
}
