#include "IO/Vkh5/vtkVKH5Writer.h"

#include "Core/Execution.h"
#include "Grid/Parallel.h"
#include "IO/AtomicFile.h"
#include "IO/Vkh5/Vkh5Dataset.h"

#include <vtkObjectFactory.h>

using vkern::vkh5::Saving;

struct vtkVKH5Writer::Series
{
  std::string FileName;
  std::optional<vkern::AtomicFile> Draft; // on the first rank
};

vtkStandardNewMacro(vtkVKH5Writer);

vtkVKH5Writer::vtkVKH5Writer() = default;
vtkVKH5Writer::~vtkVKH5Writer() = default;

void vtkVKH5Writer::BeginSeries(const std::string& fileName)
{
  this->OpenSeries = std::make_unique<Series>();
  this->OpenSeries->FileName = fileName;
}

void vtkVKH5Writer::EndSeries(bool complete)
{
  if (this->OpenSeries && complete)
  {
    this->Try([&draft = this->OpenSeries->Draft] { draft ? draft->publish() : void(); });
  }
  this->OpenSeries.reset();
}

std::string vtkVKH5Writer::GetTarget() const
{
  return this->OpenSeries ? this->OpenSeries->FileName : this->Superclass::GetTarget();
}

void vtkVKH5Writer::WriteTo(const std::string& path, vtkDataObject* data)
{
  const Saving saving = this->Append ? Saving::AsLastingStep
    : this->OpenSeries               ? Saving::AsStep
                                     : Saving::Alone;
  vkern::vkh5::writeFile(path, data, vkern::progressOf(this), vkern::allRanks(), saving);
}

void vtkVKH5Writer::Save(vtkDataObject* data)
{
  // The first rank finds the file that gets another step, if there is one.
  const vkern::Ranks ranks = vkern::allRanks();
  std::string path;
  if (std::error_code ignored; ranks.rank() == 0 && this->Append)
  {
    const bool exists = std::filesystem::is_regular_file(this->GetTarget(), ignored);
    path = exists ? std::filesystem::absolute(this->GetTarget()) : "";
  }
  else if (ranks.rank() == 0 && this->OpenSeries)
  {
    std::optional<vkern::AtomicFile>& draft = this->OpenSeries->Draft;
    path = (draft ? *draft : draft.emplace(this->GetTarget())).path();
  }
  path = ranks.allGather(path).front();
  path.empty() ? this->Superclass::Save(data) : this->WriteTo(path, data);
}
