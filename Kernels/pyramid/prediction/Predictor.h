// Predicts the values of one pass, a row at a time.
//
// A prediction interpolates between known values on the pass's axis, and adds shares of how far the
// pass's earlier neighbours were from their own interpolations. Each lane learns its weights from
// what the decoder knows too, by normalized least mean squares, so that no weights are stored.
#pragma once

#include "pyramid/prediction/Quantizer.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

/// The known values around a new one.
template <class Real>
struct Stencil
{
  using V = Reals<Real>;

  /// Takes the two known values on each side, and whether they exist. Those that do not must be
  /// finite. The nearer one on the left always exists.
  template <class Mask>
  static VKERN_INLINE Stencil of(
    V farLeft, V left, V right, V farRight, Mask hasFarLeft, Mask hasRight, Mask hasFarRight)
  {
    // The curve is what a cubic adds to a line. At the ends it is a parabola's, or a line's slope.
    const V none{};
    const V sixteenth = splat<V>(Real(0.0625));
    const V eighth = splat<V>(Real(0.125));
    const V half = splat<V>(Real(0.5));
    const V ofLeft = hasFarLeft ? (hasFarRight ? sixteenth : hasRight ? eighth : half) : none;
    const V ofMiddle = hasFarLeft ? (hasFarRight   ? none
                                        : hasRight ? -eighth
                                                   : none)
      : hasFarRight               ? eighth
                                  : none;
    const V ofRight = hasFarRight ? (hasFarLeft ? -sixteenth : -eighth) : none;
    right = hasRight ? right : left;
    const V rise = right - left;
    const V ofNearer = fused<Real>(ofMiddle, rise, ofLeft * (left - farLeft));
    return { left, right, fused<Real>(half, rise, left),
      fused<Real>(ofRight, farRight - right, ofNearer) };
  }

  /// Takes the index of the known value on the left, among `count`.
  static VKERN_INLINE Stencil at(int index, int count, V farLeft, V left, V right, V farRight)
  {
    return of(farLeft, left, right, farRight, index > 0, index + 1 < count, index + 2 < count);
  }

  V left;
  V right;
  V middle;
  V curve;
};

/// A row has `Count` values. The neighbour of value i in its row is value i - `Side`, unless that
/// is zero. If `LooksUp`, the same value of the row before is a neighbour too.
template <class Real, int Count, int Side, bool LooksUp>
class Predictor
{
public:
  using V = Reals<Real>;

  /// Starts near the weights that the lane above ended with, or without those from a cubic.
  VKERN_INLINE explicit Predictor(const Real (*inherited)[kLanes])
  {
    forEachPart<Real>(
      [&](int lane)
      {
        VKERN_UNROLL
        for (int term = 0; term < kWeightsPerPass; ++term)
        {
          const Real usual = term == kCurve ? 1 : 0;
          const V own = eachLane<V>(
            lane, [&](int each) { return inherited ? inherited[term][each / 2] : usual; });
          weights_.set(term, lane, usual + kInheritedShare * (own - usual));
          energies_.set(term, lane, splat<V>(term == kCurve ? kFirstCurveEnergy : kFirstEnergy));
        }
      });
  }

  VKERN_INLINE void bequeath(Real (*weights)[kLanes]) const
  {
    forEachPart<Real>(
      [&](int lane)
      {
        VKERN_UNROLL
        for (int term = 0; term < kWeightsPerPass; ++term)
        {
          storePart(weights[term], lane, weights_.get(term, lane));
        }
      });
  }

  /// Calls `stencilOf(i, lane)` for each value of the row, and then `code(i, lane, prediction)`,
  /// which returns its Reconstruction.
  template <class StencilOf, class Code>
  VKERN_INLINE void predictRow(bool hasLabels, StencilOf stencilOf, Code code)
  {
    forEachPart<Real>(
      [&](int lane)
      {
        V weights[kWeightsPerPass];
        V gradients[kWeightsPerPass] = {};
        V energies[kWeightsPerPass];
        V above[Count];
        V beside[Count];
        VKERN_UNROLL
        for (int term = 0; term < kWeightsPerPass; ++term)
        {
          weights[term] = weights_.get(term, lane);
          energies[term] = energies_.get(term, lane);
        }
        VKERN_UNROLL
        for (int i = 0; i < Count; ++i)
        {
          const bool hasSide = Side > 0 && i >= Side;
          const bool has[kWeightsPerPass] = { true, LooksUp, hasSide };
          const Stencil<Real> stencil = stencilOf(i, lane);
          above[i] = LooksUp ? rowBefore_.get(i, lane) : V{};
          const V terms[kWeightsPerPass] = { stencil.curve,
            hasSide ? fused<Real>(-weights[kSide], above[i - Side], above[i]) : above[i],
            hasSide ? beside[i - Side] : V{} };
          const V interpolated = fused<Real>(weights[kCurve], terms[kCurve], stencil.middle);
          V value = LooksUp ? fused<Real>(weights[kUp], terms[kUp], interpolated) : interpolated;
          value = hasSide ? fused<Real>(weights[kSide], terms[kSide], value) : value;

          Prediction<Real> prediction{ value, value,
            smaller(magnitude(stencil.left), magnitude(stencil.right)) };
          if (hasLabels)
          {
            const V up = LooksUp ? above[i] : hasSide ? terms[kSide] : stencil.left;
            vote(stencil, up, hasSide ? terms[kSide] : up, prediction);
          }
          const Reconstruction<Real> coded = code(i, lane, prediction);
          beside[i] = hasLabels ? coded.value : coded.value - interpolated;
          if constexpr (LooksUp)
          {
            rowBefore_.set(i, lane, beside[i]);
          }
          VKERN_UNROLL
          for (int term = 0; term < kWeightsPerPass; ++term)
          {
            if (has[term])
            {
              gradients[term] = fused<Real>(coded.change, terms[term], gradients[term]);
              energies[term] = fused<Real>(terms[term], terms[term], energies[term]);
            }
          }
        }
        learn(lane, weights, gradients, energies);
      });
  }

private:
  static constexpr Real kInheritedShare = 0.75;
  static constexpr Real kLargestCurveWeight = 1.0625;

  /// The sums of squares start at these, so that the first errors do not throw the weights off.
  static constexpr Real kFirstCurveEnergy = 0.5;
  static constexpr Real kFirstEnergy = 4;

  enum Term : std::uint8_t
  {
    kCurve,
    kUp,
    kSide
  };

  /// Labels are not interpolated. The neighbours in the pass choose between those on the axis.
  static VKERN_INLINE void vote(
    const Stencil<Real>& stencil, V up, V side, Prediction<Real>& prediction)
  {
    const V left = stencil.left;
    const V other = left != stencil.right ? stencil.right : up != left ? up : side;
    const auto isOutvoted = left != stencil.right
      ? ((up == other) | (side == other)) & (up != left) & (side != left)
      : (up == other) & (side == other) & (Side > 0 && LooksUp ? left == left : left != left);
    prediction.value = isOutvoted ? other : left;
    prediction.alternative = isOutvoted ? left : other;
  }

  VKERN_INLINE void learn(int lane, const V* weights, const V* gradients, const V* energies)
  {
    // Subtracting a number's bits from these gives its reciprocal within an eighth.
    constexpr IntOf<Real> kInverter = sizeof(Real) == 4 ? 0x7f000000 : 0x7fe0000000000000;
    VKERN_UNROLL
    for (int term = 0; term < kWeightsPerPass; ++term)
    {
      if (term == kCurve || (term == kUp ? LooksUp : Side > 0))
      {
        const V rate = bitCast<V>(kInverter - bitCast<Ints<Real>>(energies[term]));
        weights_.set(term, lane,
          clamped<Real>(fused<Real>(gradients[term], rate, weights[term]), 0,
            term == kCurve ? kLargestCurveWeight : 1));
        energies_.set(term, lane, energies[term]);
      }
    }
  }

  LaneArray<Real, kWeightsPerPass> weights_;
  LaneArray<Real, kWeightsPerPass> energies_;

  /// Holds how far each value of the last row was from its interpolation, or its label.
  LaneArray<Real, LooksUp ? Count : 1> rowBefore_;
};

} // namespace pyramid

VKERN_TARGET_END
