// Describes the work on some blocks of a surface to the kernels.
//
// A block is 64 points a side, so that one word has a bit for each point of a row. The bits tell
// on which side of the surface a point lies, and all topology follows from them, as in flying
// edges. An edge belongs to its lower point, and a cell to its lowest corner. The result's points
// are in the order of block, row, axis and x. Axes of length one come last.
#pragma once

#include "contour/Vectors.h"
#include "core/Fills.h"
#include "core/View.h"

#include <limits>

namespace vkern::contour
{

using Row = std::uint64_t;
using Int3 = std::array<int, 3>;

inline constexpr int kSide = 64;

/// A block and its neighbours are numbered from 0 to 26, with x fastest.
inline constexpr int kNeighbours = 27;
inline constexpr int kItself = 13;

/// Returns the neighbour that has a position, which counts from the block's first point.
VKERN_HOST_DEVICE inline int neighbourAt(int x, int y, int z)
{
  return kItself + (x >> 6) + 3 * (y >> 6) + 9 * (z >> 6);
}

/// Says what becomes of a cell. Bit x + 2y + 4z of a case is set if that corner is not below the
/// isovalue. An edge is the number of its lower corner, plus 8 times its axis.
struct CaseTable
{
  std::uint8_t counts[256];    // of triangles, lines or vertices
  std::uint8_t edges[256][15]; // on which their points lie
};

/// Where a block's values of one component lie.
struct BlockValues
{
  const void* data = nullptr;
  Index offset = 0; // of the block's first value, which `data` may not reach
  Index3 stride{};
};

struct Operand
{
  /// Has an entry for each visit, neighbour and component. It is null if there is no such array.
  const BlockValues* blocks = nullptr;
  ScalarType type = ScalarType::Float32;
  int components = 1;

  std::uint32_t* sawSentinel = nullptr;
  double smallestSentinel = std::numeric_limits<double>::infinity();
  int fillCount = 0;
  double fills[kMaxFills] = {};
};

/// Bytes that mark a point or a cell as blank if they have any of `bits`.
struct Flags
{
  const BlockValues* blocks = nullptr;
  std::uint8_t bits = 0;
};

/// The point with the coordinates c lies at `origin` plus the sum of c[axis] * axes[axis].
struct Geometry
{
  Double3 origin{};
  std::array<Double3, 3> axes{};
  std::array<Double3, 3> gradients{}; // of the coordinates

  /// Without these, a point's coordinates are its indices.
  std::array<const double*, 3> coordinates{};
};

/// A linear function of a point's coordinates, or of its position on a curvilinear grid.
struct Plane
{
  VKERN_HOST_DEVICE double at(const Double3& point) const
  {
    return weights[0] * point[0] + (weights[1] * point[1] + (weights[2] * point[2] + offset));
  }

  Double3 weights{};
  double offset = 0;
};

struct Neighbour
{
  int masks = -1; // its place among the job's masks, or -1 if it lies all on one side
  bool isAbove = false;
};

/// The number of points and cells of the result before each plane of a block, and in all planes.
struct PlaneStarts
{
  Row rows[kSide] = {}; // that have any
  std::uint32_t points[kSide + 1] = {};
  std::uint32_t cells[kSide + 1] = {};
};

/// One block of a job.
struct Visit
{
  Index3 origin{};
  Neighbour neighbours[kNeighbours] = {};
  bool isNearGaps = false; // It or a neighbour has missing points or hidden cells.

  // Only the steps after counting need the rest.
  int upperVisits[8] = {}; // of the blocks that have its cells' corners
  int numberedPlanes = 0;
  Index firstPoint = 0;
  Index firstCell = 0;
  PlaneStarts starts{};
};

/// The neighbours in which a block's part of the surface needs values, with a bit for each.
struct Reach
{
  std::uint32_t ends = 0;      // of edges
  std::uint32_t gradients = 0; // at those ends
  std::uint32_t corners = 0;   // of cells
};

struct PlaneCount
{
  std::uint32_t points;
  std::uint32_t cells;
  Reach reach;
  Row columns; // that have a point or a cell of the result
  Row rows;
};

struct NumberedRow
{
  Row edges[3]; // that the surface crosses
  std::uint32_t firstPoint;
  std::uint32_t firstCell;
};

/// Where a point or a cell of the result comes from.
struct Origin
{
  int visit;
  std::uint8_t x, y, z, axis;
};

struct Job
{
  int dims = 3;
  Index3 size{};  // in points
  Box cells;      // that may have a part of the surface
  Box points;     // of those cells
  int rows = 0;   // in a block's plane
  int planes = 0; // in a block
  const CaseTable* cases = nullptr;

  Geometry geometry;
  Operand positions; // of a curvilinear grid

  /// The surface is where the scalars, or without them the plane's function, have the isovalue.
  Operand scalars;
  Plane plane;
  double isovalue = 0;
  float lowestFloatAbove = 0; // or at it

  Flags pointFlags;
  Flags cellFlags;

  /// If there are any, the cells outside these boxes are hidden.
  const Box* owned = nullptr;
  int ownedCount = 0;

  /// The masks have a row for each row of each block, and start as zeros. Two more blocks' rows
  /// follow them, because the rows past a small block's end are read too.
  Row* above = nullptr;
  Row* missing = nullptr;
  Row* hidden = nullptr; // null if no cell can be

  const Visit* visits = nullptr;
  int ownVisits = 0; // The others are only numbered.

  std::uint32_t* hasGaps = nullptr; // for each visit
  PlaneCount* counts = nullptr;     // for each plane of each visit
  NumberedRow* numbered = nullptr;  // for each row of each visit

  // These hold the visits' part of the result.
  Origin* pointOrigins = nullptr;
  Origin* cellOrigins = nullptr; // may be null
  double* weights = nullptr;     // of the upper end of each point's edge
  View connectivity;
  View resultPoints;
  float* normals = nullptr; // may be null

  Operand array;
  void* resultArray = nullptr;
};

enum class Step : std::uint8_t
{
  Classify,    // each row: fills in the masks
  Count,       // each plane
  Number,      // each plane
  Connect,     // each row: writes the cells, and where the points come from
  Place,       // each point: writes its weight, position and normal
  Interpolate, // each point: writes its tuple of `array`
  Gather       // each cell: likewise
};

} // namespace vkern::contour
