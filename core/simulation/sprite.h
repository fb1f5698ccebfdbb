// How one flyer looks in one frame: a single pixel, a Gaussian spot, or a shaded ball that hides what lies
// behind it. It is drawn a row at a time. Immutable, so any thread may use it.
#pragma once

#include <cstdint>
#include <span>

#include "core/simulation/scenario.h"
#include "core/simulation/sighting.h"

namespace voxwatch {

class Sprite {
 public:
  Sprite(const Scenario& scenario, int flyer, const Sighting& sighting);

  double depth_m() const { return sighting_.centre.depth_m; }
  // Whether it may reach any row from `first` to `last`.
  bool touches(int first, int last) const {
    return sighting_.centre.pixel.y + reach_px_ >= first && sighting_.centre.pixel.y - reach_px_ <= last;
  }

  // Draws over one row's grey levels.
  void draw(int row, std::span<float> levels) const;

 private:
  enum class Shape : std::uint8_t { kPixel, kSpot, kBall };

  void shape_as_ball(double radius_m);
  double level_over(double behind, Vec2 offset_px) const;
  double ball_level_over(double behind, Vec2 offset_px) const;

  Sighting sighting_;
  Shape shape_;
  double contrast_;    // negative for a dark flyer
  double brightness_;  // what a ball's contrast is counted from
  double radius_px_;   // a spot's sigma, or a ball's mean radius
  double reach_px_;
  double opacity_ = 1;
  Vec2 to_disc_x_, to_disc_y_;  // the rows of the matrix that takes a ball's outline to the unit circle
};

}  // namespace voxwatch
