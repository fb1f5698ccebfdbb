// Brings a simulated picture into a form that tests can measure and compare.
#pragma once

#include <vector>

#include "core/simulation/simulated_camera.h"

namespace voxwatch::testing {

// In grey levels of 8 bits, row by row.
inline std::vector<double> levels_of(const Picture& picture) {
  std::vector<double> levels;
  for (int y = 0; y < picture.format.size.height; ++y) {
    for (int x = 0; x < picture.format.size.width; ++x) {
      levels.push_back(picture.format.bits == 8 ? picture.row<std::uint8_t>(y)[x]
                                                : picture.row<std::uint16_t>(y)[x] / 257.0);
    }
  }
  return levels;
}

inline std::vector<double> rendered(const SimulatedCamera& camera, int frame) {
  const Picture picture{camera.format(), allocate_pageable(camera.format().bytes())};
  camera.render(frame, picture);
  return levels_of(picture);
}

inline std::vector<double> rendered(const Scenario& scenario, int camera = 0, int frame = 0) {
  return rendered(SimulatedCamera(Simulation(scenario), camera), frame);
}

}  // namespace voxwatch::testing
