#include "Grid/Blanking.h"

#include <vtkPointData.h>

#include <algorithm>
#include <cstring>

namespace vkern
{
namespace
{

/// Returns a byte for each point, which is 0 for an invalid one.
vtkSmartPointer<vtkDataArray> bytesOf(vtkDataArray* mask)
{
  if (mask->GetDataTypeSize() == 1 && mask->GetDataType() != VTK_BIT)
  {
    return mask;
  }
  const auto bytes = vtkSmartPointer<vtkUnsignedCharArray>::New();
  bytes->SetNumberOfTuples(mask->GetNumberOfTuples());
  for (Index point = 0; point < mask->GetNumberOfTuples(); ++point)
  {
    bytes->SetValue(point, mask->GetComponent(point, 0) != 0);
  }
  return bytes;
}

} // namespace

bool tellsBlanking(const std::string& name)
{
  return name == vtkDataSetAttributes::GhostArrayName() || name == kValidPointMask;
}

std::uint8_t hiddenBitOf(bool ofCells)
{
  return ofCells ? +vtkDataSetAttributes::HIDDENCELL : +vtkDataSetAttributes::HIDDENPOINT;
}

vtkSmartPointer<vtkUnsignedCharArray> ghostFlagsOf(vtkDataSet* block, bool ofCells)
{
  vtkUnsignedCharArray* ghosts = attributesOf(block, ofCells)->GetGhostArray();
  vtkDataArray* mask = ofCells ? nullptr : block->GetPointData()->GetArray(kValidPointMask);
  if (!mask || mask->GetNumberOfComponents() != 1 || mask->GetNumberOfTuples() == 0)
  {
    return ghosts;
  }
  const Index count = mask->GetNumberOfTuples();
  const vtkSmartPointer<vtkDataArray> bytes = bytesOf(mask);
  const auto* isValid = static_cast<const std::uint8_t*>(bytes->GetVoidPointer(0));
  if (!std::memchr(isValid, 0, count))
  {
    return ghosts;
  }
  const Index3 size{ block->GetNumberOfPoints(), 1, 1 };
  requireLength(mask, size, false);
  const auto flags = vtkSmartPointer<vtkUnsignedCharArray>::New();
  flags->SetNumberOfTuples(count);
  std::transform(isValid, isValid + count, flags->Begin(),
    [](std::uint8_t valid) { return valid ? 0 : +vtkDataSetAttributes::HIDDENPOINT; });
  if (ghosts)
  {
    requireLength(ghosts, size, false);
    std::transform(ghosts->Begin(), ghosts->End(), flags->Begin(), flags->Begin(), std::bit_or<>());
  }
  return flags;
}

vtkSmartPointer<vtkUnsignedCharArray> blankingOf(vtkDataSet* grid, bool ofCells)
{
  vtkSmartPointer<vtkUnsignedCharArray> flags = ghostFlagsOf(grid, ofCells);
  const auto isHidden = [bit = hiddenBitOf(ofCells)](std::uint8_t own) { return own & bit; };
  if (!flags || std::none_of(flags->Begin(), flags->End(), isHidden))
  {
    return nullptr;
  }
  requireLength(flags, sizeOf(grid, ofCells), ofCells);
  return flags;
}

void unblank(vtkDataSet* grid, bool ofCells, const std::function<bool(Index)>& isValid)
{
  vtkDataSetAttributes* arrays = attributesOf(grid, ofCells);
  for (const char* name : { vtkDataSetAttributes::GhostArrayName(), kValidPointMask })
  {
    if (vtkDataArray* shared = arrays->GetArray(name))
    {
      const auto own = vtk::TakeSmartPointer(shared->NewInstance());
      own->DeepCopy(shared);
      for (Index entry = 0; entry < own->GetNumberOfTuples(); ++entry)
      {
        const auto flags = static_cast<int>(own->GetComponent(entry, 0));
        const int valid = name == kValidPointMask ? 1 : flags & ~hiddenBitOf(ofCells);
        own->SetComponent(entry, 0, valid != flags && isValid(entry) ? valid : flags);
      }
      arrays->AddArray(own);
    }
  }
}

Box entriesOf(vtkDataSet* grid, bool ofCells)
{
  return { boxOf(extentOf(grid)).origin, sizeOf(grid, ofCells) };
}

Box entriesWithout(std::uint8_t bits, vtkDataSet* grid, bool ofCells)
{
  const Box all = entriesOf(grid, ofCells);
  vtkUnsignedCharArray* ghosts = attributesOf(grid, ofCells)->GetGhostArray();
  if (!ghosts)
  {
    return all;
  }
  requireLength(ghosts, all.size, ofCells);
  const auto isClear = [&](std::uint8_t flags) { return !(flags & bits); };
  Box clear{ all.origin };
  forEachFlagRow(ghosts, all, all,
    [&](const std::uint8_t* row, Index3 position)
    {
      const std::uint8_t* end = row + all.size[0];
      const std::uint8_t* first = std::find_if(row, end, isClear);
      end = std::find_if(std::reverse_iterator(end), std::reverse_iterator(first), isClear).base();
      position[0] += first - row;
      if (const Box run{ position, { end - first, 1, 1 } }; !run.isEmpty())
      {
        clear = clear.boundingUnion(run);
      }
    });
  return clear;
}

} // namespace vkern
