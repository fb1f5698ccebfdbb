// What one camera sees behind the flyers: a layer of drifting clouds in perspective, haze, and still ground
// below the horizon. It is worked out on a coarse grid over the picture; the pixels between are interpolated.
// Immutable, so any thread may use it.
#pragma once

#include <span>
#include <vector>

#include "core/simulation/scenario.h"

namespace voxwatch {

class Backdrop {
 public:
  Backdrop(const Scenario& scenario, const Camera& camera);

  // Grid row n lies on the picture's row n * spacing_px(). The last one lies below the picture.
  int spacing_px() const { return spacing_px_; }
  // The picture's width, rounded up to whole cells.
  int row_length() const { return (columns_ - 1) * spacing_px_; }

  // Fills row_length() grey levels.
  void draw_grid_row(int grid_row, double site_time_s, std::span<float> levels) const;

 private:
  struct Node {
    Vec2f texel;
    float clear_level = 0;
    float cloud_contrast = 0;
  };

  static Node node_along(Vec3 direction, Vec3 position, const Scenario& scenario);

  int spacing_px_;
  int columns_;
  float flat_level_;
  Vec2 drift_start_;         // texels
  Vec2 drift_rate_;          // texels a second
  std::vector<Node> nodes_;  // none where the picture is flat
};

}  // namespace voxwatch
