#include "IO/H5Zfp/vtkH5ZFPReader.h"

#include "Core/Execution.h"
#include "Grid/Parallel.h"
#include "IO/H5Zfp/Geometry.h"
#include "IO/H5Zfp/Selection.h"

#include <vtkDataArray.h>
#include <vtkDataSet.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkPointData.h>

#include <filesystem>

namespace h5zfp = vkern::h5zfp;

namespace
{

/// The first array that suits a role gets it.
void addInFreeRole(vtkDataArray* array, vtkPointData* arrays)
{
  const int place = arrays->AddArray(array);
  const int components = array->GetNumberOfComponents();
  const int role = components == 1 ? vtkPointData::SCALARS : vtkPointData::VECTORS;
  if ((components == 1 || components == 3) && !arrays->GetAttribute(role))
  {
    arrays->SetActiveAttribute(place, role);
  }
}

std::vector<std::string> unselectedIn(
  const h5zfp::Catalog& catalog, const std::vector<h5zfp::Field>& fields)
{
  const std::vector<std::string> names = vkern::mapped(fields, std::mem_fn(&h5zfp::Field::name));
  const std::set<std::string> selected(names.begin(), names.end());
  return vkern::filtered(
    catalog.dataNames(), [&](const std::string& name) { return selected.count(name) == 0; });
}

} // namespace

vtkStandardNewMacro(vtkH5ZFPReader);

int vtkH5ZFPReader::CanReadFile(const char* name)
{
  const vkern::h5::Session session;
  bool canRead = false;
  vkern::problemOf(
    [&]
    {
      if (name && std::filesystem::is_regular_file(name))
      {
        // No reader can open a file that HDF5 refuses. This one says why, and opens the rest of its
        // series.
        canRead = h5zfp::beginsAsHdf5(name);
        canRead = h5zfp::Catalog::findsZfpIn(name);
      }
    });
  return canRead;
}

h5zfp::Settings vtkH5ZFPReader::CurrentSettings()
{
  const auto warnOnce = [this](const std::string& warning)
  {
    if (this->GivenWarnings.insert(warning).second)
    {
      vtkWarningMacro(<< "In '" << this->FileName << "', " << warning << ".");
    }
  };
  return { vkern::enumOf(
             this->TimeAxis, h5zfp::AxisChoice::No, "TimeAxis must be 'Auto', 'First' or 'None'."),
    vkern::enumOf(this->ComponentAxis, h5zfp::AxisChoice::No,
      "ComponentAxis must be 'Auto', 'Last' or 'None'."),
    this->ReadCoordinates, this->MaskAndScale, warnOnce };
}

h5zfp::Contents& vtkH5ZFPReader::Open()
{
  return this->Kept.get(
    this->FileName, [&] { return std::make_shared<h5zfp::Contents>(this->FileName); });
}

std::string vtkH5ZFPReader::ChooseTimeUnits(const std::string& own)
{
  if (own.empty())
  {
    return own;
  }
  if (!this->TimeUnits.empty())
  {
    return this->TimeUnits;
  }
  // Each file that xarray writes counts from its own first day.
  return this->Series.size() > 1
    ? this->UnitsOfSeries.emplace(this->Series.front(), own).first->second
    : own;
}

h5zfp::Selection vtkH5ZFPReader::Select()
{
  h5zfp::Selection selection(
    this->Open(), this->GetPointDataArraySelection(), this->CurrentSettings());
  if (const auto& times = selection.domain.timeTicks)
  {
    selection.domain.timeUnits = this->ChooseTimeUnits(times->variable->units);
  }
  return selection;
}

vtkSmartPointer<vtkDataObject> vtkH5ZFPReader::ReadOutline(vtkInformation* information)
{
  const vkern::h5::Session session;
  const h5zfp::Selection selection = this->Select();
  if (information)
  {
    AnnounceTimes(selection.domain.times(), information);
    this->UnitsOfTimes = selection.domain.timeUnits;
    this->Unselected = unselectedIn(this->Open().catalog, selection.fields);
  }
  return h5zfp::newOutline(selection.domain);
}

vtkSmartPointer<vtkDataObject> vtkH5ZFPReader::Read(
  const vkern::Box& points, vtkInformation* request)
{
  const vkern::h5::Session session;
  auto [fields, domain, failures] = this->Select();
  const std::vector<double> times = domain.times();
  const auto step = static_cast<vkern::Index>(this->StepFor(times, request));
  const vkern::Box box = points.intersection({ {}, domain.size });
  const vtkSmartPointer<vtkDataSet> grid = h5zfp::newGrid(domain, step, box);
  if (!times.empty())
  {
    grid->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), times[step]);
  }

  const vkern::Backend backend = vkern::usableBackend(this->Backend);
  const vkern::Progress progress = vkern::progressOf(this);
  const auto count = static_cast<vkern::Index>(fields.size());
  vkern::Index lost = 0;
  for (vkern::Index place = 0; place < count; ++place)
  {
    std::string failure;
    vtkSmartPointer<vtkDataArray> array;
    try
    {
      array = box.isEmpty() ? nullptr
                            : fields[place].readArray(step, box, this->CurrentSettings(), backend,
                                vkern::partOf(progress, place, 1, count));
    }
    catch (const vkern::InputError& error)
    {
      failure = h5zfp::failureOf(fields[place].name(), error.what());
    }
    // All pieces must have the same arrays, also if only one of them has a damaged chunk.
    const std::vector<std::string> anywhere =
      vkern::filtered(vkern::ranksFor(request).allGather(failure),
        [](const std::string& each) { return !each.empty(); });
    if (!anywhere.empty())
    {
      failures.push_back(anywhere.front());
      ++lost;
    }
    else if (array)
    {
      addInFreeRole(array, grid->GetPointData());
    }
  }
  if (lost == count)
  {
    throw vkern::InputError(
      vkern::joinedText(failures, ". Nor ", [](const std::string& each) { return each; }));
  }
  for (const std::string& failure : failures)
  {
    vtkErrorMacro(<< "Cannot read all of '" << this->FileName << "': " << failure << ".");
  }
  return grid;
}
