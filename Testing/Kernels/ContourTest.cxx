#include "Kernels/BackendTest.h"
#include "contour/Mesh.h"

#include <cmath>

namespace vkern::testing
{
namespace
{

using contour::Double3;

class Contours : public BackendTest
{
protected:
  /// The pipeline's tests check the cells, as only VTK has their tables.
  std::vector<Double3> pointsOf(const Field& field, double isovalue) const
  {
    const Shape& shape = field.shape;
    contour::Grid grid{ shape.size,
      { { {}, perAxis([&](int axis) { return std::max<Index>(shape.size[axis] - 1, 1); }) } } };
    const contour::Array scalars{ { shape,
      { { std::make_shared<PlainSource>(field.components()) } } } };
    BoxRanges ranges(scalars.values.pieces(), 0);
    ranges.measure(GetParam(), {});
    const contour::Request request{ [](int, bool) { return contour::CaseTable{}; },
      ScalarType::Float64, {}, true };
    const contour::Mesh mesh =
      contour::extract({ { grid, scalars, ranges, isovalue } }, request, GetParam());
    const auto* first = static_cast<const Double3*>(mesh.positions.memory.get());
    return { first, first + mesh.positions.shape.size[0] };
  }

  static std::vector<Double3> crossingsIn(const Field& field, double isovalue)
  {
    const Index3& size = field.shape.size;
    std::vector<Double3> points;
    for (Index edge = 0; edge < 3 * product(size); ++edge)
    {
      const Index3 lower = unflatten(edge / 3, size);
      Index3 upper = lower;
      const Index axis = edge % 3;
      const double from = field.value(edge / 3);
      const double to = ++upper[axis] < size[axis] ? field.value(flatten(upper, size)) : from;
      if ((from >= isovalue) != (to >= isovalue))
      {
        points.push_back(perAxis([&](int each) { return static_cast<double>(lower[each]); }));
        points.back()[axis] += (isovalue - from) / (to - from);
      }
    }
    return points;
  }
};

TEST_P(Contours, EachCrossedEdgeHasOnePoint)
{
  for (int trial = 0; trial < 30; ++trial)
  {
    Shape shape{ static_cast<ScalarType>(trial % 10),
      { draw(60, 135), trial % 3 > 0 ? draw(60, 70) : 1, trial % 3 > 1 ? draw(2, 9) : 1 } };
    std::shuffle(shape.size.begin(), shape.size.end(), random);
    Field field(shape);
    for (Index i = 0; i < field.count(); ++i)
    {
      field.set(i, std::round(60 + 50 * std::sin(static_cast<double>(i) * 0.07)) + draw(0, 9));
    }

    // A float would take this for 70.
    const double isovalue = trial < 15 ? 70 : 70 + 1e-9;
    std::vector<Double3> found = pointsOf(field, isovalue);
    std::vector<Double3> expected = crossingsIn(field, isovalue);
    std::sort(found.begin(), found.end());
    std::sort(expected.begin(), expected.end());
    EXPECT_FALSE(expected.empty());
    EXPECT_TRUE(found == expected) << "trial " << trial;
  }
}

VKERN_TEST_ON_BOTH_BACKENDS(Contours);

} // namespace
} // namespace vkern::testing
