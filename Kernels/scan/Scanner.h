#pragma once

#include "reduce/Sweep.h"
#include "scan/Scan.h"

namespace vkern::reduce
{

/// Plans the way of a scan through a volume. For all axes, the sweep follows the longest axis, and
/// the other axes are scanned within each of its tiles.
struct Route
{
  Route(const Index3& size, const ScanRequest& request);

  Sweep::Plan plan{ 0 };
  std::vector<int> laterAxes;
};

/// Holds how a scan recognizes missing values, and how it marks them in its result.
struct Gaps
{
  Fills fills;
  Fills factorFills;
  bool holdLargest = false;
};

/// Scans the share of a volume that lies here.
class Scanner
{
public:
  /// The request's factors must be restricted to the share.
  Scanner(const Volume& share, const ScanRequest& request, const Route& route, const Gaps& gaps);

  /// Any member may be empty or null. States are words in the layout of CrossRankLines.
  struct Ends
  {
    Components result{};
    ValueRanges* ranges = nullptr;
    Components statesBefore{};
    Components statesAfter{};
  };

  Alarms run(const Ends& ends, Backend backend, bool isSequential, const Progress& progress) const;

private:
  /// Returns the lines of `box` along `axis`, without their views.
  Lines linesAlong(int axis, const Box& box, Alarms* alarms, Stage& stage) const;

  /// Scans one tile. If `result` has no data, it only finds the states.
  void scanTile(const Sweep& sweep, const Sweep::Tile& tile, bool resumes, const Components& result,
    Stage& stage) const;
  void scanLaterAxes(const Lines& first, const Box& box, const View& result, Stage& stage) const;
  void joinChunks(const Sweep& sweep, const Sweep::Tile& tile, Stage& stage) const;

  /// Calls `move` for each component, with lines whose result is their part of `words`.
  void moveStates(void (*move)(const Lines&, Stage&), const Components& words, const Sweep& sweep,
    const Sweep::Tile& tile, Stage& stage) const;

  const Volume& volume_;
  const ScanRequest& request_;
  const Route& route_;
  bool hasLargestInGaps_;
  OperandReader reader_;
  std::optional<OperandReader> factors_;
};

} // namespace vkern::reduce
