// Noise is given the spectrum's amplitudes, and a Hartley transform (a real Fourier transform)
// along each axis makes a field of it.
#include "Support/Kolmogorov.h"

#include "exec/TileLoop.h"

#include <cmath>
#include <numeric>

namespace vkern::testing
{
namespace
{

/// One value of each of the lines that are transformed together.
constexpr int kLines = 16;
using Bundle = std::array<float, kLines>;

class Hartley
{
public:
  explicit Hartley(Index length)
    : length_(length)
  {
    for (Index k = 0; k < length; ++k)
    {
      const double angle = 2 * M_PI * static_cast<double>(k) / static_cast<double>(length);
      turns_.emplace_back(std::cos(angle), std::sin(angle));
    }
  }

  /// Transforms every `stride`-th value of `from`. `to` and `spare` have room for as many.
  void transform(const Bundle* from, Index stride, Bundle* to, Bundle* spare) const
  {
    const Index count = length_ / stride;
    if (count == 1)
    {
      *to = *from;
      return;
    }
    Index parts = 2;
    while (count % parts != 0)
    {
      ++parts;
    }
    const Index each = count / parts;
    for (Index part = 0; part < parts; ++part)
    {
      transform(from + part * stride, stride * parts, spare + part * each, to);
    }
    for (Index k = 0; k < count; ++k)
    {
      Bundle sum = spare[k % each];
      for (Index part = 1; part < parts; ++part)
      {
        const auto [cosine, sine] = turns_[part * k * stride % length_];
        const Bundle& forward = spare[part * each + k % each];
        const Bundle& backward = spare[part * each + (count - k) % each];
        for (int line = 0; line < kLines; ++line)
        {
          sum[line] += cosine * forward[line] + sine * backward[line];
        }
      }
      to[k] = sum;
    }
  }

private:
  Index length_;
  std::vector<std::pair<float, float>> turns_;
};

/// Transforms the lines of a square along one of its axes, and multiplies them by `factor`.
void transformLines(
  float* square, Index side, Index along, Index across, float factor, const Hartley& hartley)
{
  std::vector<Bundle> memory(3 * side);
  Bundle* from = memory.data();
  Bundle* to = from + side;
  for (Index first = 0; first < side; first += kLines)
  {
    const auto forEachValue = [&](auto visit)
    {
      for (Index i = 0; i < side; ++i)
      {
        for (Index line = 0; line < std::min<Index>(kLines, side - first); ++line)
        {
          visit(square[i * along + (first + line) * across], i, line);
        }
      }
    };
    forEachValue([&](float value, Index i, Index line) { from[i][line] = value; });
    hartley.transform(from, 1, to, to + side);
    forEachValue([&](float& value, Index i, Index line) { value = factor * to[i][line]; });
  }
}

/// By the squared wavenumber. A shell's energy, which its k^2 modes share, follows Pao's spectrum.
std::vector<float> amplitudesFor(Index side)
{
  constexpr double kDampingAtGridSpacing = 6; // libzfp's ratio at 768^3 and 1e-3 is then 3.2
  std::vector<float> amplitudes(3 * side * side / 4 + 1);
  for (std::size_t squared = 1; squared < amplitudes.size(); ++squared)
  {
    const double k = std::sqrt(squared);
    const double damping =
      kDampingAtGridSpacing * std::pow(2 * k / static_cast<double>(side), 4. / 3);
    amplitudes[squared] =
      static_cast<float>(std::sqrt(std::pow(k, -5. / 3) * std::exp(-damping)) / k);
  }
  return amplitudes;
}

/// For the modes with wavenumber `z` along the last axis. Returns the sum of their squares.
double applySpectrum(float* square, Index side, Index z, const std::vector<float>& amplitudes)
{
  const auto squared = [&](Index k) { return std::min(k, side - k) * std::min(k, side - k); };
  double energy = 0;
  for (Index y = 0; y < side; ++y)
  {
    for (Index x = 0; x < side; ++x, ++square)
    {
      *square *= amplitudes[squared(x) + squared(y) + squared(z)];
      energy += *square * *square;
    }
  }
  return energy;
}

} // namespace

Field kolmogorovCube(Index side, std::uint64_t seed)
{
  Field field = generate({ ScalarType::Float32, { side, side, side } }, Pattern::Noise, seed);
  auto* values = static_cast<float*>(field.memory.get());
  const Hartley hartley(side);
  const std::vector<float> amplitudes = amplitudesFor(side);
  std::vector<double> energies(side);
  forEachTile(Backend::Cpu, side, {},
    [&](Index z, Stage& /*stage*/)
    {
      float* square = values + z * side * side;
      energies[z] = applySpectrum(square, side, z, amplitudes);
      transformLines(square, side, 1, side, 1, hartley);
      transformLines(square, side, side, 1, 1, hartley);
    });
  const double variance = std::accumulate(energies.begin(), energies.end(), 0.0);
  forEachTile(Backend::Cpu, side, {},
    [&](Index y, Stage& /*stage*/)
    {
      transformLines(values + y * side, side, side * side, 1,
        static_cast<float>(1 / std::sqrt(variance)), hartley);
    });
  return field;
}

} // namespace vkern::testing
