#include "core/simulation/sprite.h"

#include <algorithm>
#include <cmath>

namespace voxwatch {
namespace {

constexpr double kSpotReachSigmas = 4.5;
constexpr double kSmallestBallPx = 0.8;  // a smaller one grows fainter instead, so that it does not twinkle
constexpr Vec3 kToLight{-0.36, -0.8, 0.48};  // right, down, and toward the camera

bool is_dark(Shade shade, int flyer) {
  return shade == Shade::kDarker || (shade == Shade::kMixed && flyer % 2 == 0);
}

}  // namespace

Sprite::Sprite(const Scenario& scenario, int flyer, const Sighting& sighting)
    : sighting_(sighting),
      shape_(scenario.flyers.sigma_px > 0 ? Shape::kSpot : Shape::kPixel),
      contrast_(is_dark(scenario.flyers.shade, flyer) ? -scenario.flyers.contrast : scenario.flyers.contrast),
      brightness_(scenario.picture.brightness),
      radius_px_(scenario.flyers.sigma_px),
      reach_px_(kSpotReachSigmas * radius_px_ + 1) {
  if (scenario.flyers.radius_m > 0) shape_as_ball(scenario.flyers.radius_m);
  reach_px_ /= 1 - std::min(std::abs(sighting.skew.y), 0.5);
}

// The outline is an ellipse, radius^2 J J' for the projection's gradients J; to_disc is the inverse of its
// Cholesky factor.
void Sprite::shape_as_ball(double radius_m) {
  Vec3 across = sighting_.centre.x_gradient * radius_m;
  Vec3 down = sighting_.centre.y_gradient * radius_m;
  const double true_radius_px = std::sqrt(norm(cross(across, down)));
  shape_ = Shape::kBall;
  radius_px_ = std::max(true_radius_px, kSmallestBallPx);
  opacity_ = std::pow(true_radius_px / radius_px_, 2);
  across = across * (radius_px_ / true_radius_px);
  down = down * (radius_px_ / true_radius_px);
  reach_px_ = std::max(norm(across), norm(down)) + 2;
  to_disc_x_ = {1 / norm(across), 0};
  to_disc_y_ = Vec2{-dot(across, down) / norm(across), norm(across)} * (1 / (radius_px_ * radius_px_));
}

void Sprite::draw(int row, std::span<float> levels) const {
  if (!touches(row, row)) return;
  const Vec2 centre = sighting_.centre.pixel + sighting_.skew * (row - sighting_.centre.pixel.y);
  const auto width = static_cast<double>(levels.size());
  const auto first = static_cast<int>(std::clamp(std::ceil(centre.x - reach_px_), 0.0, width));
  const auto end = static_cast<int>(std::clamp(std::floor(centre.x + reach_px_) + 1, 0.0, width));
  const Vec2 anchor =
      shape_ == Shape::kPixel ? sighting_.centre.pixel : centre;  // or it could split or vanish
  for (int x = first; x < end; ++x) {
    levels[x] = static_cast<float>(level_over(levels[x], Vec2{1.0 * x, 1.0 * row} - anchor));
  }
}

double Sprite::level_over(double behind, Vec2 offset_px) const {
  if (shape_ == Shape::kBall) return ball_level_over(behind, offset_px);
  if (shape_ == Shape::kSpot) {
    return behind + contrast_ * std::exp(-dot(offset_px, offset_px) / (2 * radius_px_ * radius_px_));
  }
  const bool nearest = std::floor(offset_px.x + 0.5) == 0 && std::floor(offset_px.y + 0.5) == 0;
  return nearest ? behind + contrast_ : behind;
}

double Sprite::ball_level_over(double behind, Vec2 offset_px) const {
  const Vec2 on_disc{dot(to_disc_x_, offset_px), dot(to_disc_y_, offset_px)};
  const double cover = opacity_ * std::clamp((1 - norm(on_disc)) * radius_px_ + 0.5, 0.0, 1.0);
  if (cover == 0) return behind;
  const Vec3 normal{on_disc.x, on_disc.y, std::sqrt(std::max(0.0, 1 - dot(on_disc, on_disc)))};
  const double level = brightness_ + contrast_ + 0.35 * std::abs(contrast_) * (dot(normal, kToLight) - 0.3);
  return behind + (level - behind) * cover;
}

}  // namespace voxwatch
