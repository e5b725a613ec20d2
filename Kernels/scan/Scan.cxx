#include "scan/Scan.h"

#include "scan/Carries.h"
#include "scan/Scanner.h"

#include <set>

namespace vkern::reduce
{
namespace
{

// For Auto. Measured on a Xeon core with AVX-512, with float32.
constexpr double kAllAxesBytesPerCoreSecond = 0.4e9;

Workload workloadOf(const Volume& volume, const ScanRequest& request)
{
  Workload workload =
    JoinedSource::of(volume.shape(), volume.pieces)->workload(volume.shape().bytes());
  if (!Route(volume.size, request).laterAxes.empty())
  {
    workload.bytesPerCoreSecond = std::min(workload.bytesPerCoreSecond, kAllAxesBytesPerCoreSecond);
  }
  return workload;
}

/// A scan of a volume on any ranks. Each scans its shares where they lie, from the states that the
/// lines have before them.
class Scan
{
public:
  Scan(const Volume& volume, const ScanRequest& request, const std::vector<RankBox>& result,
    ValueRanges* ranges)
    : volume_(volume)
    , request_(request)
    , route_(volume.size, request)
    , isFlat_(request.axis == ScanAxis::Flat)
    , axis_(!isFlat_           ? route_.plan.axis
          : volume.size[2] > 1 ? 2
          : volume.size[1] > 1 ? 1
                               : 0)
    , shares_(volume.shares())
    , shape_{ request.givesDoubles ? ScalarType::Float64
                                   : resultTypeOf(request.operation, volume.shape().type),
      {}, volume.shape().components }
  {
    // These two run through the other axes as well, so the values first move into slabs.
    const auto isSlab = [&](const RankBox& share)
    { return share.box.between(axis_, 0, volume.size[axis_]) == Box{ {}, volume.size }; };
    if (route_.plan.cut != Sweep::Cut::Bundles && !allOf(shares_, isSlab))
    {
      shares_ = slabsOf({ {}, volume.size }, volume.ranks, axis_);
    }
    const auto values = fetch(volume.pieces, shares_, volume.ranks);
    const auto factors =
      request.factors ? fetch(request.factors->pieces, shares_, volume.ranks) : values;
    for (std::size_t share = 0; share < shares_.size(); ++share)
    {
      if (const Box& box = shares_[share].box; shares_[share].isHere())
      {
        Part& part =
          parts_.emplace_back(Part{ share, volume.restrictedTo(box, values[share]), request });
        if (request.factors)
        {
          part.request.factors = request.factors->restrictedTo(box, factors[share]);
        }
      }
      starts_.insert(startOf(shares_[share]));
    }
    if (starts_.size() > 1)
    {
      totals_ =
        crossRank_.emplace(shares_, volume.shape(), axis_, isFlat_, volume.ranks).newLayers();
      carries_ = crossRank_->newLayers();
    }
    placeResults(result, ranges);
  }

  /// In sequence, a share waits for those before it, and each value is found as on one core.
  Alarms run(const Gaps& gaps, Backend backend, bool isSequential, const Progress& progress)
  {
    Alarms alarms = 0;
    const auto scanPart = [&](const Part& part, const Scanner::Ends& ends, const Progress& own)
    {
      const Scanner scanner(part.volume, part.request, route_, gaps);
      Alarms raised = 0;
      runOn(backend, workloadOf(part.volume, request_),
        [&](Backend chosen) { raised = scanner.run(ends, chosen, isSequential, own); });
      alarms |= raised;
    };
    const bool hasTwoPasses = crossRank_ && !isSequential;
    for (const Part& part : parts_)
    {
      if (hasTwoPasses && !isLast(part))
      {
        scanPart(part, { {}, nullptr, {}, totals_[part.share].values }, partOf(progress, 0, 1, 2));
      }
    }
    for (const Index start : isSequential ? starts_ : std::set<Index>{ 0 })
    {
      if (crossRank_)
      {
        Lines kind{ request_.operation };
        kind.operand.values.type = volume_.shape().type;
        findCarries(*crossRank_, kind, request_.isReversed, isSequential, totals_, carries_);
      }
      for (const Part& part : parts_)
      {
        if (!isSequential || startOf(shares_[part.share]) == start)
        {
          scanPart(
            part, endsOf(part, isSequential), hasTwoPasses ? partOf(progress, 1, 1, 2) : progress);
        }
      }
    }
    return volume_.ranks.bitsOfAny(alarms);
  }

  /// The result of the last run, where the ranks computed it.
  Volume results() const
  {
    return { volume_.size, piecesOf(shares_, shape_), volume_.spacing, volume_.ranks };
  }

  void deliverTo(const std::vector<RankBox>& result) const
  {
    deliver(piecesOf(shares_, shape_), result, volume_.ranks);
  }

private:
  /// A share that is here.
  struct Part
  {
    std::size_t share;
    Volume volume;
    ScanRequest request;
  };

  /// How far the scan has come on reaching the share.
  Index startOf(const RankBox& share) const
  {
    return request_.isReversed ? volume_.size[axis_] - share.box.end(axis_)
                               : share.box.origin[axis_];
  }

  bool isLast(const Part& part) const
  {
    return startOf(shares_[part.share]) + part.volume.size[axis_] == volume_.size[axis_];
  }

  Scanner::Ends endsOf(const Part& part, bool handsOver) const
  {
    return { shares_[part.share].values, ranges_,
      startOf(shares_[part.share]) > 0 ? carries_[part.share].values : Components(),
      handsOver && !isLast(part) ? totals_[part.share].values : Components() };
  }

  void placeResults(const std::vector<RankBox>& result, ValueRanges* ranges)
  {
    const std::vector<RankBox> wanted = filtered(result, &RankBox::isHere);
    const bool isAllWanted = wanted.size() == 1 && parts_.size() == 1 &&
      wanted.front().box == shares_[parts_.front().share].box;
    ranges_ = isAllWanted ? ranges : nullptr;
    provideMemory(
      shares_, isAllWanted || !isFlat_ ? wanted : std::vector<RankBox>(), shape_, host_);
  }

  const Volume& volume_;
  const ScanRequest& request_;
  Route route_;
  bool isFlat_;
  int axis_; // along which the shares follow each other
  std::vector<RankBox> shares_;
  Shape shape_; // of the result
  std::vector<Part> parts_;
  std::set<Index> starts_;
  std::optional<CrossRankLines> crossRank_;
  std::vector<RankBox> totals_;
  std::vector<RankBox> carries_;
  Stage host_{ Backend::Cpu };
  ValueRanges* ranges_ = nullptr;
};

/// Counts the values of all components that are neither blanked nor among `fills`.
Index countBeside(const Fills& fills, Volume volume, Backend backend)
{
  volume.carriedFills = fills;
  return sumOf(reduce({ volume }, { {}, false }, {}, backend).summaries, &Summary::count);
}

/// Returns the fill values of an integer sum or product, whose gaps hold what the input had there.
/// If a true result equals one of those, this scans again with the type's largest value in the
/// gaps.
Fills markGapsApart(Scan& scan, const Volume& volume, Gaps gaps, Backend backend)
{
  Volume unblanked = volume;
  for (Piece& piece : unblanked.pieces)
  {
    piece.blanks = {};
  }
  const Index others = countBeside(gaps.fills, unblanked, backend);
  if (others == product(volume.size) * volume.shape().components)
  {
    return {};
  }
  if (others == countBeside(gaps.fills, scan.results(), backend))
  {
    return gaps.fills;
  }
  gaps.holdLargest = true;
  scan.run(gaps, backend, false, {});
  Fills largest{ largestIn(scan.results().shape().type) };
  if (countBeside(largest, scan.results(), backend) != countBeside(gaps.fills, volume, backend))
  {
    throw OverflowError();
  }
  return largest;
}

} // namespace

ScanFills scan(const Volume& volume, const ScanRequest& request, const Components& result,
  ValueRanges* ranges, Backend backend, const Progress& progress)
{
  return scan(volume, request, std::vector<RankBox>{ { { {}, volume.size }, kHere, result } },
    ranges, backend, progress);
}

ScanFills scan(const Volume& volume, const ScanRequest& request, const std::vector<RankBox>& result,
  ValueRanges* ranges, Backend backend, const Progress& progress)
{
  FillFinder values = fillFinderOf({ volume }, request.missing);
  FillFinder factors = request.factors ? fillFinderOf({ *request.factors }, request.missing)
                                       : fillFinderOf({ volume }, { {}, false });
  Scan scan(volume, request, result, ranges);
  Gaps gaps;
  Alarms alarms = 0;
  runSkippingSentinels({ &values, &factors },
    [&]
    {
      gaps = { values.fills(), request.factors ? factors.fills() : Fills() };
      alarms = scan.run(gaps, backend, false, progress);
      return (alarms & kSentinelSized) != 0;
    });
  if (alarms & kUnstable)
  {
    alarms = scan.run(gaps, Backend::Cpu, true, progress);
  }
  if (alarms & kOverflow)
  {
    throw OverflowError();
  }
  ScanFills fills{ gaps.fills, gaps.factorFills };
  if (!gaps.fills.empty() && !isFloating(resultTypeOf(request.operation, volume.shape().type)))
  {
    const bool picksValues =
      request.operation == Operation::Min || request.operation == Operation::Max;
    fills.ofResult = picksValues ? gaps.fills : markGapsApart(scan, volume, gaps, backend);
  }
  scan.deliverTo(result);
  return fills;
}

} // namespace vkern::reduce
