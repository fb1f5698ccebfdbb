// Points whose places the user knows, and where the cameras show them. Any thread.
#pragma once

#include <QString>
#include <array>
#include <map>
#include <optional>
#include <vector>

#include "kernels/common/vector.h"

namespace voxwatch::ui {

struct Mark {
  Vec2 pixel;
  bool fitted = false;                // since it was last changed
  std::optional<double> residual_px;  // nothing, once fitted, for a point behind the camera
};

struct Landmark {
  QString name;
  std::array<std::optional<double>, 3> place;
  std::map<int, Mark> marks;  // by the camera's id
};

struct Landmarks {
  bool geographic = false;
  std::vector<Landmark> points;
};

}  // namespace voxwatch::ui
