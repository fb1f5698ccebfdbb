#include "core/simulation/scenario.h"

#include <algorithm>
#include <cmath>

#include "core/site/scaled_camera.h"

namespace voxwatch {
namespace {

PictureSize scaled(PictureSize size, double factor) {
  return {static_cast<int>(std::lround(size.width * factor)),
          static_cast<int>(std::lround(size.height * factor))};
}

void set_width(Scenario& scenario, int width) {
  scenario.ring.size = scaled(scenario.ring.size, 1.0 * width / scenario.ring.size.width);
  int widest = 1;
  for (const SiteCamera& camera : scenario.cameras)
    widest = std::max(widest, camera.calibrated().size().width);
  for (SiteCamera& camera : scenario.cameras)
    camera = scaled_to(camera, scaled(*camera.size, 1.0 * width / widest));
}

}  // namespace

Box scenario_volume(const Scenario& scenario) {
  const Box& region = scenario.flyers.limits.region;
  return scenario.volume.value_or(region.grown(0.05 * region.longest_side() + scenario.flyers.radius_m));
}

Scenario overridden(Scenario scenario, const ScenarioOverrides& overrides) {
  if (overrides.width) set_width(scenario, *overrides.width);
  scenario.duration_s = overrides.duration_s.value_or(scenario.duration_s);
  scenario.flyers.count = overrides.flyers.value_or(scenario.flyers.count);
  scenario.seed = overrides.seed.value_or(scenario.seed);
  return scenario;
}

}  // namespace voxwatch
