#include "Viewing/CaseTables.h"

#include <vtkMarchingCubesTriangleCases.h>
#include <vtkMarchingSquaresLineCases.h>

namespace vkern
{
namespace
{

// VTK numbers corners and edges round each face. These are the kernels' numbers for them.
constexpr int kCorners[8] = { 0, 1, 3, 2, 4, 5, 7, 6 };
constexpr std::uint8_t kEdges[12] = { 0, 9, 2, 8, 4, 13, 6, 12, 16, 17, 18, 19 };

/// Returns VTK's list of edges, which ends with -1.
const int* edgesOf(int dims, int ownCase)
{
  static constexpr int kOfLines[4][2] = { { -1 }, { 0, -1 }, { 0, -1 }, { -1 } };
  int vtkCase = 0;
  for (int corner = 0; corner < 1 << dims; ++corner)
  {
    vtkCase |= (ownCase >> kCorners[corner] & 1) << corner;
  }
  return dims == 3 ? vtkMarchingCubesTriangleCases::GetCases()[vtkCase].edges
    : dims == 2    ? vtkMarchingSquaresLineCases::GetCases()[vtkCase].edges
                   : kOfLines[vtkCase];
}

} // namespace

contour::CaseTable caseTableFor(int dims, bool isLeftHanded)
{
  contour::CaseTable table{};
  for (int ownCase = 0; ownCase < 256; ++ownCase)
  {
    const int* edges = edgesOf(dims, ownCase);
    int count = 0;
    for (; edges[count] >= 0; ++count)
    {
      table.edges[ownCase][count] = kEdges[edges[count]];
    }
    table.counts[ownCase] = count / dims;
    if (isLeftHanded)
    {
      std::reverse(table.edges[ownCase], table.edges[ownCase] + count);
    }
  }
  return table;
}

} // namespace vkern
