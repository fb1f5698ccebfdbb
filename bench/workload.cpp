#include "bench/workload.h"

#include <algorithm>
#include <cmath>

#include "core/compute/blob_finder.h"
#include "core/simulation/scenario_file.h"
#include "core/simulation/simulated_camera.h"

namespace voxwatch::bench {
namespace {

std::vector<LitPixel> lit_by_spots(std::span<const Vec2> centres, PictureSize size, const Scenario& scenario,
                                   const MotionSettings& motion) {
  const double sigma_px = scenario.flyers.sigma_px;
  const int reach = static_cast<int>(std::ceil(3 * sigma_px));
  std::vector<LitPixel> lit;
  for (const Vec2 centre : centres) {
    const int column = static_cast<int>(centre.x);
    const int row = static_cast<int>(centre.y);
    for (int y = std::max(row - reach, 0); y <= std::min(row + reach, size.height - 1); ++y) {
      for (int x = std::max(column - reach, 0); x <= std::min(column + reach, size.width - 1); ++x) {
        const Vec2 off{x - centre.x, y - centre.y};
        const double contrast =
            scenario.flyers.contrast * std::exp(-dot(off, off) / (2 * sigma_px * sigma_px));
        if (contrast <= motion.threshold_sigma * scenario.picture.noise) continue;
        lit.push_back({static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y), true,
                       static_cast<int>(contrast * 16)});
      }
    }
  }
  // Spots may overlap.
  const auto place = [](const LitPixel& pixel) { return std::pair(pixel.y, pixel.x); };
  std::ranges::sort(lit, {}, place);
  lit.erase(std::ranges::unique(lit, {}, place).begin(), lit.end());
  return lit;
}

}  // namespace

std::unique_ptr<Backend> open_backend_or_skip(benchmark::State& state, BackendChoice choice) {
  Settings settings;
  settings.system.backend = choice == BackendChoice::kCuda ? BackendChoice::kAuto : choice;
  std::unique_ptr<Backend> backend = open_backend(settings);
  if (choice == BackendChoice::kCuda && backend->name() != "cuda") {
    state.SkipWithMessage("no CUDA device");
    return nullptr;
  }
  state.SetLabel(backend->detail());
  return backend;
}

Scenario standard_scenario(const ScenarioOverrides& overrides) {
  return overridden(read_scenario("scenario:standard"), overrides);
}

std::vector<std::shared_ptr<const MotionPacket>> packets_of(const Simulation& simulation,
                                                            const Settings& settings, int index) {
  const SimulatedCamera camera(simulation, index);
  std::vector<std::shared_ptr<const MotionPacket>> packets;
  BlobFinder blobs;
  for (int frame = 0; frame < camera.frame_count(); ++frame) {
    MotionPacket packet{.camera = index, .source_time_s = camera.source_time_s(frame)};
    std::vector<LitPixel> lit =
        lit_by_spots(camera.detections(frame), camera.format().size, simulation.scenario(), settings.motion);
    blobs.find(lit, settings.motion, packet);
    packets.push_back(std::make_shared<const MotionPacket>(std::move(packet)));
  }
  return packets;
}

std::vector<Step> steps_of(const Simulation& simulation, const Settings& settings) {
  std::vector<Step> steps(simulation.step_count());
  for (int number = 0; number < std::ssize(steps); ++number) steps[number].number = number;
  for (int index = 0; index < std::ssize(simulation.cameras()); ++index) {
    for (const auto& packet : packets_of(simulation, settings, index)) {
      const std::int64_t number = step_for(
          simulation.cameras()[index].clock.frame_time_s(packet->source_time_s), settings.system.target_fps);
      if (number >= 0 && number < std::ssize(steps)) steps[number].packets.push_back(packet);
    }
  }
  return steps;
}

}  // namespace voxwatch::bench
