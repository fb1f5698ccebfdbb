#include "core/simulation/cloud_texture.h"

#include <algorithm>
#include <cmath>

#include "core/simulation/dice.h"

namespace voxwatch {
namespace {

constexpr int kCoarsestCells = 8;
constexpr int kOctaves = 5;
constexpr double kRoughness = 0.52;  // an octave's strength over that of the one before

double ease(double t) {
  return t * t * (3 - 2 * t);
}

// Adds Perlin's gradient noise, on a lattice that wraps round.
void add_octave(std::vector<float>& field, int cells, double strength) {
  constexpr int kSide = CloudTexture::kSide;
  Dice dice(0, Purpose::kCloudShapes, cells);
  std::vector<Vec2> slopes(static_cast<std::size_t>(cells) * cells);
  std::ranges::generate(slopes, [&] { return dice.direction() * strength; });
  // Unshifted, all octaves would vanish together at the coarsest lattice's points.
  const Vec2 shift{dice.uniform(0, 1), dice.uniform(0, 1)};
  for (int y = 0; y < kSide; ++y) {
    for (int x = 0; x < kSide; ++x) {
      const Vec2 point = Vec2{1.0 * x, 1.0 * y} * (1.0 * cells / kSide) + shift;
      const auto left = static_cast<int>(point.x);
      const auto top = static_cast<int>(point.y);
      const auto corner = [&](int column, int row) {
        return dot(slopes[(row % cells * cells) + (column % cells)], point - Vec2{1.0 * column, 1.0 * row});
      };
      const double right = ease(point.x - left);
      const auto edge = [&](int row) {
        return corner(left, row) * (1 - right) + corner(left + 1, row) * right;
      };
      const double down = ease(point.y - top);
      field[(y * kSide) + x] += static_cast<float>(edge(top) * (1 - down) + edge(top + 1) * down);
    }
  }
}

// Clear below a threshold, white at a cloud's rim, and greyer where it is thick.
float brightness(double density) {
  const double cover = ease(std::clamp((density + 0.1) / 0.4, 0.0, 1.0));
  const double thickness = ease(std::clamp((density - 0.25) / 0.5, 0.0, 1.0));
  return static_cast<float>(cover - 0.4 * thickness);
}

}  // namespace

const CloudTexture& CloudTexture::shared() {
  static const CloudTexture texture;
  return texture;
}

CloudTexture::CloudTexture() {
  std::vector<float> density(std::size_t{kSide} * kSide);
  for (int octave = 0; octave < kOctaves; ++octave) {
    add_octave(density, kCoarsestCells << octave, std::pow(kRoughness, octave));
  }
  texels_.reserve(std::size_t{kStride} * kStride);
  for (int y = 0; y < kStride; ++y) {
    for (int x = 0; x < kStride; ++x)
      texels_.push_back(brightness(density[(y % kSide * kSide) + (x % kSide)]));
  }
}

}  // namespace voxwatch
