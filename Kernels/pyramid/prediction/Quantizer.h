// Turns a value and its prediction into a symbol, and back. The encoder computes each value as the
// decoder will, and makes a literal of any that breaks a limit.
//
// If `IsPlain`, the constants must be isPlain() and no step may be halved. The results are the
// same.
#pragma once

#include "pyramid/format/Constants.h"
#include "pyramid/prediction/Logarithm.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

template <class Real>
struct Prediction
{
  Reals<Real> value;

  /// For labels, the residual one stands for this second choice.
  Reals<Real> alternative;

  /// The smaller magnitude of the two neighbours that the value lies between.
  Reals<Real> nearestToZero;
};

/// A scaled value as the decoder has it, and how far that is from the prediction.
template <class Real>
struct Reconstruction
{
  Reals<Real> value;
  Reals<Real> change;
};

template <class Real>
VKERN_INLINE Reals<Real> withSignOf(Reals<Real> size, Reals<Real> signedValue)
{
  return signedValue < 0 ? -size : size;
}

template <class Real>
VKERN_INLINE Reals<Real> clamped(Reals<Real> value, Real lowest, Real highest)
{
  return smaller(splat<Reals<Real>>(highest), larger(splat<Reals<Real>>(lowest), value));
}

#ifdef __CUDACC__
#define VKERN_OUT_OF_LINE __device__ __noinline__
#else
#define VKERN_OUT_OF_LINE __attribute__((noinline))
#endif

template <class Real>
VKERN_OUT_OF_LINE Reals<Real> toLogarithmicScale(Reals<Real> value, const Constants<Real>& curve)
{
  const Reals<Real> size = magnitude(value);
  const Reals<Real> octaves =
    log2Of<Real>(clamped(size, curve.lowKnee, curve.highKnee)) - curve.logOfLowKnee;
  return withSignOf<Real>(size < curve.lowKnee ? size * curve.lowStepsPerUnit
      : size < curve.highKnee ? curve.scaledLowKnee + octaves * curve.stepsPerOctave
                              : curve.scaledHighKnee + (size - curve.highKnee) * curve.stepsPerUnit,
    value);
}

template <class Real>
VKERN_OUT_OF_LINE Reals<Real> fromLogarithmicScale(Reals<Real> scaled, const Constants<Real>& curve)
{
  const Reals<Real> steps = magnitude(scaled);
  const Reals<Real> curved = clamped(steps, curve.scaledLowKnee, curve.scaledHighKnee);
  const Reals<Real> between =
    exp2Of<Real>((curved - curve.scaledLowKnee) * curve.octavesPerStep + curve.logOfLowKnee);
  return withSignOf<Real>(steps < curve.scaledLowKnee ? steps * curve.lowStep
      : steps < curve.scaledHighKnee                  ? between
                                     : curve.highKnee + (steps - curve.scaledHighKnee) * curve.step,
    scaled);
}

template <class Real, bool IsPlain>
class Quantizer
{
public:
  using V = Reals<Real>;
  using Codes = Symbols<Real>;

  /// The values of coarse levels serve many predictions, so they get finer steps.
  VKERN_INLINE Quantizer(const Constants<Real>& constants, int level, bool hasLabels)
    : constants_(constants)
    , hasLabels_(!IsPlain && hasLabels)
    , step_(level == 0 || roundsAlone() ? 1 : Real(larger(30 - 3 * level, 18)) / 32)
    , stepsPerUnit_(1 / step_)
  {
  }

  VKERN_INLINE bool hasLabels() const { return hasLabels_; }

  VKERN_INLINE V unscaled(V scaled) const
  {
    V value = isLogarithmic()
      ? fromLogarithmicScale(scaled, constants_) + constants_.offset
      : fused<Real>(scaled, splat<V>(constants_.step), splat<V>(constants_.offset));
    value = clamped(value, constants_.lowest, constants_.highest);
    if constexpr (!IsPlain)
    {
      value = constants_.roundsToWhole ? rounded<Real>(value) : value;
      if (sizeof(Real) == 8 && constants_.roundsToFloat)
      {
        value = convert<V>(convert<Lanes<float, kWidth<Real>>>(value));
      }
    }
    return value;
  }

  VKERN_INLINE V withinScale(V scaled) const
  {
    return clamped(scaled, constants_.scaledLowest, constants_.scaledHighest);
  }

  /// Returns which values are neither zero nor extreme, and so need only be close when decoded.
  VKERN_INLINE auto isOrdinary(V value) const
  {
    return (value > constants_.lowest) & (value < constants_.highest) & (value != 0);
  }

  /// Returns a value on the scale. An extreme aims beyond it, so that it is reached by clamping.
  template <bool IsOrdinary = false>
  VKERN_INLINE V aimOf(V value, V step) const
  {
    const V beyond = step * Real(0.49);
    const V ofLowest = constants_.scaledLowest - beyond;
    const V ofHighest = constants_.scaledHighest + beyond;
    const V ofOthers = isLogarithmic() ? toLogarithmicScale(value, constants_)
                                       : (value - constants_.offset) * constants_.stepsPerUnit;
    const V unlessLowest = value < constants_.highest ? ofOthers : ofHighest;
    return IsOrdinary ? ofOthers : value > constants_.lowest ? unlessLowest : ofLowest;
  }

  /// `IsOrdinary` promises that all values are, and saves a fifth of the work.
  template <bool IsOrdinary = false>
  VKERN_INLINE Reconstruction<Real> encode(
    V value, const Prediction<Real>& prediction, Ints<Real> halvings, Ints<Real>& symbol) const
  {
    const V step = halved(splat<V>(step_), halvings);
    const V expected = settled(prediction, halvings);
    const V target = aimOf<IsOrdinary>(value, step);
    const V aim = roundsAlone() ? wholeSteps(target, halvings) : target;
    const V rounding = fused<Real>(
      aim - expected, halved(splat<V>(stepsPerUnit_), -halvings), splat<V>(Real{ kRounder<Real> }));
    const V steps = rounding - kRounder<Real>;
    const V result = withinScale(fused<Real>(steps, step, expected));
    const V residual = exchanged(steps, prediction);

    const auto holds = isAcceptable<IsOrdinary>(value, unscaled(result), halvings) &
      (magnitude(residual) <= static_cast<Real>(Codes::kLargest));
    const auto isZero =
      (bitCast<Ints<Real>>(value) | IntOf<Real>{ IsOrdinary || !constants_.hasZero }) == 0;
    const Ints<Real> ofLiteral = isZero ? splat<Ints<Real>>(IntOf<Real>{ Codes::kZero })
                                        : splat<Ints<Real>>(IntOf<Real>{ Codes::kLiteral });

    // A narrow symbol is stored as its low bits, which the rounded sum already has.
    const Ints<Real> ofResidual =
      IsPlain && sizeof(Real) == 4 ? bitCast<Ints<Real>>(rounding) : toInt<Real>(residual);
    const V standIn = roundsAlone() ? withinScale(expected) : expected;
    const V unlessHeld = isZero ? V{} : standIn;
    const V kept = holds ? result : unlessHeld;
    symbol = holds ? ofResidual : ofLiteral;
    return { kept, kept - expected };
  }

  VKERN_INLINE Reconstruction<Real> decode(
    Ints<Real> symbol, const Prediction<Real>& prediction, Ints<Real> halvings) const
  {
    const V step = halved(splat<V>(step_), halvings);
    const V expected = settled(prediction, halvings);
    const V steps =
      exchanged(toReal<Real>(symbol < -Codes::kLargest ? Ints<Real>{} : symbol), prediction);
    const V result = withinScale(fused<Real>(steps, step, expected));
    const V kept = symbol == Codes::kZero ? V{} : result;
    return { kept, kept - expected };
  }

private:
  VKERN_INLINE bool roundsAlone() const { return !IsPlain && constants_.roundsAlone; }

  VKERN_INLINE bool isLogarithmic() const
  {
    return !IsPlain && constants_.scale == Scale::Logarithmic;
  }

  static VKERN_INLINE V halved(V value, Ints<Real> times)
  {
    return IsPlain ? value : value * powerOfTwo<Real>(-times);
  }

  static VKERN_INLINE V wholeSteps(V scaled, Ints<Real> halvings)
  {
    return halved(rounded<Real>(halved(scaled, -halvings)), halvings);
  }

  /// Beside a zero, a prediction near zero becomes zero. A region of zeros so needs no literals.
  /// A block of small values takes no larger prediction from its neighbours.
  VKERN_INLINE V settled(const Prediction<Real>& prediction, Ints<Real> halvings) const
  {
    const V step = halved(splat<V>(step_), halvings);
    auto isNearZero = (prediction.nearestToZero == 0) & (magnitude(prediction.value) < step / 2);
    if constexpr (!IsPlain)
    {
      isNearZero |= (halvings > 0) &
        (magnitude(prediction.value) > halved(splat<V>(constants_.stepsInBlock), halvings));
    }
    const V value = withinScale(isNearZero ? V{} : prediction.value);
    return roundsAlone() ? wholeSteps(value, halvings) : value;
  }

  /// For labels, swaps the residual one with that of the alternative, or without one of the label
  /// below. This is its own inverse.
  VKERN_INLINE V exchanged(V steps, const Prediction<Real>& prediction) const
  {
    if (!hasLabels_)
    {
      return steps;
    }
    const V one = splat<V>(Real{ 1 });
    const V nearest = prediction.value > constants_.scaledLowest ? -one : one;
    const V other = prediction.alternative == prediction.value
      ? nearest
      : prediction.alternative - prediction.value;
    return steps == other ? one : steps == one ? other : steps;
  }

  template <bool IsOrdinary>
  VKERN_INLINE auto isAcceptable(V value, V decoded, Ints<Real> halvings) const
  {
    constexpr Real kUnderflow = std::numeric_limits<Real>::denorm_min();
    V limit = splat<V>(constants_.bound);
    if (isLogarithmic())
    {
      const V own = magnitude(value) * constants_.share - kUnderflow;
      limit = smaller(limit, larger(splat<V>(constants_.noiseFloor), own));
    }
    else if constexpr (!IsPlain)
    {
      limit = halvings == 0              ? limit
        : halvings < int{ kMaxHalvings } ? halved(limit, halvings) - kUnderflow
                                         : V{};
    }
    auto isClose = magnitude(decoded - value) <= limit;
    if constexpr (!IsOrdinary)
    {
      isClose = (isClose & isOrdinary(value)) |
        (bitCast<Ints<Real>>(decoded) == bitCast<Ints<Real>>(value));
    }
    auto isFill = value != value; // NOLINT(misc-redundant-expression)
    VKERN_ROLLED
    for (int fill = 0; !IsPlain && fill < constants_.innerFillCount; ++fill)
    {
      isFill |= (value == constants_.innerFills[fill]) | (decoded == constants_.innerFills[fill]);
    }
    return IsPlain ? isClose : isClose & (isFill == 0);
  }

  const Constants<Real>& constants_;
  bool hasLabels_;
  Real step_;
  Real stepsPerUnit_;
};

} // namespace pyramid

VKERN_TARGET_END
