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
  Scan(const Volume& volume, const ScanRequest& request, const std::vector<Place>& result,
    Comparison* ranges)
    : volume_(volume)
    , request_(request)
    , route_(volume.size, request)
    , isFlat_(request.axis == ScanAxis::Flat)
    , axis_(!isFlat_           ? route_.plan.axis
          : volume.size[2] > 1 ? 2
          : volume.size[1] > 1 ? 1
                               : 0)
    , shares_(volume.shares())
    , shape_{ resultTypeOf(request.operation, volume.shape().type), {}, volume.shape().components }
  {
    // These two run through the other axes as well, so the values first move into slabs.
    const auto isSlab = [&](const Place& share)
    { return share.box.between(axis_, 0, volume.size[axis_]) == Box{ {}, volume.size }; };
    if (route_.plan.cut != Sweep::Cut::Bundles &&
      !std::all_of(shares_.begin(), shares_.end(), isSlab))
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
        Part& part = parts_.emplace_back(Part{ share, volume.within(box, values[share]), request });
        if (request.factors)
        {
          part.request.factors = request.factors->within(box, factors[share]);
        }
      }
      starts_.insert(startOf(shares_[share]));
    }
    if (starts_.size() > 1)
    {
      totals_ =
        crossing_.emplace(shares_, volume.shape(), axis_, isFlat_, volume.ranks).newLayers();
      carries_ = crossing_->newLayers();
    }
    placeResults(result, ranges);
  }

  /// In sequence, a share waits for those before it, and each value is found as on one core.
  Alarms run(const Fills& fills, const Fills& factorFills, Backend backend, bool isSequential,
    const Progress& progress)
  {
    Alarms alarms = 0;
    const auto scanPart = [&](const Part& part, const Scanner::Ends& ends, const Progress& own)
    {
      const Scanner scanner(part.volume, part.request, route_, fills, factorFills);
      Alarms raised = 0;
      used_ = runOn(backend, workloadOf(part.volume, request_),
        [&](Backend chosen) { raised = scanner.run(ends, chosen, isSequential, own); });
      alarms |= raised;
    };
    const bool hasTwoPasses = crossing_ && !isSequential;
    for (const Part& part : parts_)
    {
      if (hasTwoPasses && !isLast(part))
      {
        scanPart(part, { {}, nullptr, {}, totals_[part.share].values }, partOf(progress, 0, 1, 2));
      }
    }
    for (const Index start : isSequential ? starts_ : std::set<Index>{ 0 })
    {
      if (crossing_)
      {
        Lines kind{ request_.operation };
        kind.operand.values.type = volume_.shape().type;
        findCarries(*crossing_, kind, request_.isReversed, isSequential, totals_, carries_);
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

  Backend deliverTo(const std::vector<Place>& result) const
  {
    deliver(piecesOf(shares_, shape_), result, volume_.ranks);
    return used_;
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
  Index startOf(const Place& share) const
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

  void placeResults(const std::vector<Place>& result, Comparison* ranges)
  {
    std::vector<Place> wanted;
    std::copy_if(
      result.begin(), result.end(), std::back_inserter(wanted), std::mem_fn(&Place::isHere));
    const bool isAllWanted = wanted.size() == 1 && parts_.size() == 1 &&
      wanted.front().box == shares_[parts_.front().share].box;
    ranges_ = isAllWanted ? ranges : nullptr;
    provideMemory(shares_, isAllWanted || !isFlat_ ? wanted : std::vector<Place>(), shape_, host_);
  }

  const Volume& volume_;
  const ScanRequest& request_;
  Route route_;
  bool isFlat_;
  int axis_; // along which the shares follow each other
  std::vector<Place> shares_;
  Shape shape_; // of the result
  std::vector<Part> parts_;
  std::set<Index> starts_;
  std::optional<Crossing> crossing_;
  std::vector<Place> totals_;
  std::vector<Place> carries_;
  Stage host_{ Backend::Cpu };
  Comparison* ranges_ = nullptr;
  Backend used_ = Backend::Cpu;
};

} // namespace

Backend scan(const Volume& volume, const ScanRequest& request, const Components& result,
  Comparison* ranges, Backend backend, const Progress& progress)
{
  return scan(volume, request, std::vector<Place>{ { { {}, volume.size }, kHere, result } }, ranges,
    backend, progress);
}

Backend scan(const Volume& volume, const ScanRequest& request, const std::vector<Place>& result,
  Comparison* ranges, Backend backend, const Progress& progress)
{
  Fills fills = listedFills(request.missing, volume.shape());
  Fills factorFills =
    request.factors ? listedFills(request.missing, request.factors->shape()) : Fills{};
  Scan scan(volume, request, result, ranges);
  Alarms alarms = scan.run(fills, factorFills, backend, false, progress);
  if ((alarms & kSentinelSized) && request.missing.findsSentinels)
  {
    const bool inValues = addSentinelsOf({ volume }, fills);
    const bool inFactors = request.factors && addSentinelsOf({ *request.factors }, factorFills);
    alarms =
      inValues || inFactors ? scan.run(fills, factorFills, backend, false, progress) : alarms;
  }
  if (alarms & kUnstable)
  {
    alarms = scan.run(fills, factorFills, Backend::Cpu, true, progress);
  }
  if (alarms & kOverflow)
  {
    throw OverflowError();
  }
  return scan.deliverTo(result);
}

} // namespace vkern::reduce
