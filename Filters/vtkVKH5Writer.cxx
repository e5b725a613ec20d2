#include "vtkVKH5Writer.h"

#include "Parallel.h"
#include "Running.h"
#include "Vkh5Dataset.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkVKH5Writer);

void vtkVKH5Writer::WriteTo(const std::string& path, vtkDataObject* data)
{
  vkern::vkh5::writeFile(path, data, vkern::progressOf(this), vkern::allRanks());
}
