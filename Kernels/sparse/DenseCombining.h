// Defines the kernels of VolumeMerge, in which an inactive voxel counts with its background.
#pragma once

#include "sparse/Combining.h"
#include "sparse/MapKernels.h"

#include <cfloat>

namespace vkern::sparse
{
inline namespace VKERN_LOOP_NAMESPACE
{

/// Reads one component of a DenseOperand in a loop body.
struct OperandReader
{
  OperandReader(const DenseOperand& operand, int component, const Storage<double>& fills)
    : values(operand.active.channel ? Column(operand.active.channel->views()[component]) : Column())
    , backgrounds(operand.backgrounds ? Column(operand.backgrounds->views()[component]) : Column())
    , places(operand.active.places)
    , covers(operand.covers)
    , missing{ Operation::Last, fills.data(), static_cast<int>(fills.count()), nullptr }
  {
  }

  VKERN_HOST_DEVICE bool has(Index voxel) const
  {
    return backgrounds.data && (!covers || covers[voxel] != kAbsent);
  }

  VKERN_HOST_DEVICE bool isActive(Index voxel) const { return places && places[voxel] != kAbsent; }

  template <class Number>
  VKERN_HOST_DEVICE Combined<Number> read(Index voxel) const
  {
    const Column& from = isActive(voxel) ? values : backgrounds;
    const Index item = isActive(voxel) ? places[voxel] : covers ? covers[voxel] : 0;
    if constexpr (std::is_floating_point_v<Number>)
    {
      if (from.type == ScalarType::Float32) // the usual type, which saves a call
      {
        return missing.one<Number>(from.at<float>(item));
      }
    }
    return missing.one(from.read<Number>(item));
  }

  Column values;
  Column backgrounds;
  const Index* places;
  const int* covers;
  Combiner missing;
};

struct DenseFlags
{
  int* exceedsFloat32;
  int* needsOtherFill;
};

template <class Number>
void combineOperands(const Combiner& combiner, bool isZeroOutside, Index voxels,
  const OperandReader& first, const OperandReader& second, const Column& result, DenseFlags flags)
{
  const bool isFloat = isFloating(result.type);
  const bool isPlainFloat32 = result.type == ScalarType::Float32 && combiner.fillCount == 0;
  const double share = combiner.operation == Operation::Mean ? 0.5 : 1;
  forEach(voxels, kLightGrain / 4,
    [=] VKERN_LOOP_BODY(Index voxel)
    {
      const bool hasFirst = first.has(voxel);
      const bool hasSecond = second.has(voxel);
      Combined<Number> all{ 0, !hasFirst && !hasSecond && isZeroOutside };
      if (hasFirst && hasSecond)
      {
        const Combined<Number> a = first.read<Number>(voxel);
        const Combined<Number> b = second.read<Number>(voxel);
        const bool pastesNothing = combiner.operation == Operation::Last && !second.isActive(voxel);
        all = pastesNothing ? a : combiner.both(a, b);
      }
      else if (hasFirst || hasSecond)
      {
        all = hasFirst ? first.read<Number>(voxel) : second.read<Number>(voxel);
      }

      // A missing value stays as it is if the result takes it as missing too.
      if (all.count == 0 && (!(hasFirst || hasSecond) || combiner.one(all.value).count > 0))
      {
        if (isFloat)
        {
          result.write(voxel, std::numeric_limits<double>::quiet_NaN());
        }
        else if (combiner.fillCount > 0)
        {
          result.write(voxel, static_cast<Number>(combiner.fills[0]));
        }
        else
        {
          result.write(voxel, Number{ 0 });
          raise(flags.needsOtherFill);
        }
        return;
      }
      // Most results are float32 values that need none of the checks below.
      const double number = static_cast<double>(all.value) * (all.count > 1 ? share : 1);
      if (isPlainFloat32 && std::abs(number) <= FLT_MAX)
      {
        result.at<float>(voxel) = static_cast<float>(number);
        return;
      }
      combiner.store(all, result, voxel);
      if (all.count == 0)
      {
        return;
      }
      if (result.type == ScalarType::Float32 && std::isinf(result.at<float>(voxel)) &&
        !std::isinf(static_cast<double>(all.value)))
      {
        raise(flags.exceedsFloat32);
      }
      if (combiner.fillCount > 0 && all.value == all.value &&
        combiner.one(result.read<Number>(voxel)).count == 0)
      {
        raise(flags.needsOtherFill);
      }
    });
}

} // namespace VKERN_LOOP_NAMESPACE

template <Space In>
Storage<int> MapKernels<In>::coversOf(
  const Topology& topology, const std::vector<Box>& boxes, const Topology& blanked)
{
  Storage<int> found(In, topology.voxels);
  const Storage<Box> stored(In, boxes);
  const Box* all = stored.data();
  const int count = static_cast<int>(boxes.size());
  const TopologyView active = topology.view();
  const TopologyView hidden = blanked.view();
  int* covers = found.data();
  forEach(active.blocks, kHeavyGrain / 4,
    [=] VKERN_LOOP_BODY(Index block)
    {
      const BlockLayout& layout = active.layout;
      const Index3 corner = active.cornerOf(block);
      const Index inHidden = hidden.findBlock(corner);
      Index start = active.starts[block];
      for (int word = 0; word < layout.words(); ++word)
      {
        const MaskWord mask = active.maskOf(block, word);
        const auto mark = [&](MaskWord bits, int cover)
        { forEachBit(bits, [&](int bit) { covers[start + countBitsBelow(mask, bit)] = cover; }); };
        const MaskWord shown = mask & ~hidden.maskOf(inHidden, word);
        MaskWord left = shown;
        for (int cover = 0; cover < count && left != 0; ++cover)
        {
          const MaskWord inside = left & layout.bitsIn(all[cover], corner, word);
          mark(inside, cover);
          left &= ~inside;
        }
        mark(left | (mask & ~shown), -1);
        start += countBits(mask);
      }
    });
  return found;
}

template <Space In>
DenseCombination MapKernels<In>::combineDense(const Format& format, bool isZeroOutside,
  Index voxels, const DenseOperand& first, const DenseOperand& second, Operation operation)
{
  const Channel result = Channel::allocate(format, In, voxels);
  const auto fillsOf = [](const DenseOperand& operand)
  {
    return Storage<double>(
      In, operand.backgrounds ? operand.backgrounds->format.fills : std::vector<double>());
  };
  const auto isFloat = [](const DenseOperand& operand)
  { return operand.backgrounds && isFloating(operand.backgrounds->format.type); };
  const Storage<double> firstFills = fillsOf(first);
  const Storage<double> secondFills = fillsOf(second);
  const Storage<int> exceedsFloat32 = loweredFlag();
  const Storage<int> needsOtherFill = loweredFlag();

  // The mean of integers is taken of their exact sum.
  const bool hasFloats =
    isFloat(first) || isFloat(second) || (isFloating(format.type) && operation != Operation::Mean);
  withCombiner(format, operation, hasFloats,
    [&](const Combiner& combiner, auto zero)
    {
      for (int component = 0; component < format.components; ++component)
      {
        combineOperands<decltype(zero)>(combiner, isZeroOutside, voxels,
          OperandReader(first, component, firstFills),
          OperandReader(second, component, secondFills), Column(result.views()[component]),
          { exceedsFloat32.data(), needsOtherFill.data() });
      }
    });
  return { result, exceedsFloat32.fetch(0) != 0, needsOtherFill.fetch(0) != 0 };
}

} // namespace vkern::sparse
