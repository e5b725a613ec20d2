#include "Viewing/LevelGrid.h"

#include "Arrays/MemoryLimit.h"
#include "Arrays/MissingValues.h"
#include "Arrays/PlainArray.h"
#include "sparse/SparseArray.h"

#include <vtkDataSetAttributes.h>

#include <cmath>
#include <cstring>

namespace vkern
{
namespace
{

constexpr Index kValuesPerTile = 1 << 16;

/// Holds a box of a downsampled volume, which only the first rank has the values of.
struct Gathered
{
  Gathered(const reduce::Volume& volume, const downsample::Request& request, const Box& box,
    const Progress& progress)
    : shape(volume.shape().withSize(box.size))
  {
    std::vector<RankBox> whole{ boxOnRank(0, box, volume.ranks) };
    if (whole.front().isHere())
    {
      requireMemoryFor("The part in view", shape, "Lower MemoryBudget");
      memory = allocate(shape.bytes());
      whole.front().values = interleaved(memory.get(), shape);
    }
    std::vector<RankBox> places = mapped(volume.shares(), [&](const RankBox& share)
      { return RankBox{ request.cubesOf(share.box).intersection(box), share.rank }; });
    eraseIf(places, [](const RankBox& place) { return place.box.isEmpty(); });
    Stage host(Backend::Cpu);
    provideMemory(places, whole, shape, host);
    fills = downsample::downsample(volume, request, places, Backend::Auto, progress);
    deliver(piecesOf(places, shape), whole, volume.ranks);
  }

  Shape shape;
  Buffer memory;
  Fills fills;
};

/// Samples would miss the thin features of a sparse grid, so its cubes give their largest values.
downsample::Request requestFor(const reduce::Volume& volume, const Level& level)
{
  downsample::Request request{ level.values, std::nullopt };
  if (sparse::isAnySparse(volume.pieces, volume.ranks))
  {
    request.operation = reduce::Operation::Max;
  }
  // Compression has found the sentinels already, and a search would decode every value.
  const auto isRounded = [](const Piece& piece)
  {
    const EncodedSource* encoded = asEncoded(piecesOf(piece.values).front().values.get());
    return encoded && encoded->isRounded();
  };
  request.missing.findsSentinels = !volume.ranks.any(anyOf(volume.pieces, isRounded));
  return request;
}

/// Writes the component or the magnitude of each tuple, which may be done in place. `flags` is zero
/// where a tuple is blanked, and is left with zero where a value is missing.
template <class T, class Shown>
void extract(const Gathered& tuples, int component, Shown* shown, std::uint8_t* flags)
{
  const int components = tuples.shape.components;
  const bool isMagnitude = component == kMagnitude;
  forEachRange(Backend::Cpu, product(tuples.shape.size), kValuesPerTile, {},
    [&](Index first, Index end, Stage& /*stage*/)
    {
      for (Index place = first; place < end; ++place)
      {
        const T* tuple = static_cast<const T*>(tuples.memory.get()) + place * components;
        double squares = 0;
        bool isFill = false;
        for (int own = std::max(component, 0); own < (isMagnitude ? components : component + 1);
          ++own)
        {
          const auto value = static_cast<double>(tuple[own]);
          squares += value * value;
          isFill |=
            std::find(tuples.fills.begin(), tuples.fills.end(), value) != tuples.fills.end();
        }
        shown[place] = isMagnitude ? static_cast<Shown>(std::sqrt(squares))
                                   : static_cast<Shown>(tuple[component]);
        flags[place] = flags[place] && !isFill && std::isfinite(static_cast<double>(shown[place]));
      }
    });
}

/// Returns the values to show. The mapper spreads its colour table over their range, so the missing
/// ones get the value of another. Returns null if there is none.
template <class T, class Shown>
vtkSmartPointer<vtkDataArray> shownValues(Gathered& tuples, int component, std::uint8_t* flags)
{
  const Shape shape{ scalarTypeOf<Shown>(), tuples.shape.size };
  const Index count = product(shape.size);
  Buffer separate = tuples.shape.components > 1 ? allocate(shape.bytes()) : Buffer();
  Buffer& memory = separate ? separate : tuples.memory;
  auto* shown = static_cast<Shown*>(memory.get());
  extract<T>(tuples, component, shown, flags);
  const Index present = std::find(flags, flags + count, 1) - flags;
  if (present == count)
  {
    return nullptr;
  }
  for (Index place = std::find(flags, flags + count, 0) - flags; place < count; ++place)
  {
    shown[place] = shown[flags[place] ? place : present];
  }
  return newPlainArray(vtkTypeOf(shape.type), shape, std::move(memory));
}

} // namespace

vtkSmartPointer<vtkDataSet> readLevel(const Lattice& lattice, const VolumeArray& array,
  const Level& level, int component, const Progress& progress)
{
  reduce::Volume volume = lattice.volumeOf(array, Backend::Cpu);
  volume.carriedFills = fillValuesOf(array);
  const downsample::Request request = requestFor(volume, level);
  const Box box = array.isOnCells ? cellsOf(level.box, countsOf(level.values)) : level.box;
  Gathered tuples(volume, request, box, progress);
  Buffer flags = lattice.ownership(array.isOnCells).hasMarks()
    ? Gathered(lattice.ones(array.isOnCells), request, box, {}).memory
    : Buffer();
  if (volume.ranks.rank() > 0)
  {
    return nullptr;
  }

  const Index count = product(box.size);
  if (!flags)
  {
    flags = allocate(count);
    std::memset(flags.get(), 1, count);
  }
  auto* bytes = static_cast<std::uint8_t*>(flags.get());
  const vtkSmartPointer<vtkDataArray> values = visit(tuples.shape.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      using Real = std::conditional_t<sizeof(T) == 8, double, float>;
      return component == kMagnitude && tuples.shape.components > 1
        ? shownValues<T, Real>(tuples, kMagnitude, bytes)
        : shownValues<T, T>(tuples, std::clamp(component, 0, tuples.shape.components - 1), bytes);
    });
  if (!values)
  {
    return nullptr;
  }
  auto grid = lattice.coarseGrid(
    { level.points, array.isOnCells ? std::nullopt : request.operation }, level.box);
  values->SetName("Values");
  attributesOf(grid, array.isOnCells)->SetScalars(values);
  if (std::memchr(bytes, 0, count))
  {
    const auto ghosts =
      newPlainArray(VTK_UNSIGNED_CHAR, { ScalarType::UInt8, box.size }, std::move(flags));
    addBlanking(grid, array.isOnCells, ghosts);
  }
  return grid;
}

} // namespace vkern
