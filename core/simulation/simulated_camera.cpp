#include "core/simulation/simulated_camera.h"

#include <algorithm>
#include <functional>
#include <limits>
#include <stdexcept>

#include "core/simulation/pixel_noise.h"
#include "core/simulation/sprite.h"

namespace voxwatch {
namespace {

// The farthest comes first.
std::vector<Sprite> sprites_of(const Simulation& simulation, const Camera& camera, const CameraClock& clock,
                               double source_time_s) {
  std::vector<Sprite> sprites;
  for (int flyer = 0; flyer < std::ssize(simulation.flights()); ++flyer) {
    const auto sighting = sight(simulation.flights()[flyer], camera, clock, source_time_s);
    if (sighting && sighting->centre.depth_m > simulation.scenario().flyers.radius_m) {
      sprites.emplace_back(simulation.scenario(), flyer, *sighting);
    }
  }
  std::ranges::stable_sort(sprites, std::greater{}, &Sprite::depth_m);
  return sprites;
}

void blend(const float* above, const float* below, float share, std::span<float> levels) {
  for (std::size_t x = 0; x < levels.size(); ++x) levels[x] = above[x] + (below[x] - above[x]) * share;
}

template <class Sample>
void quantise(std::span<float> levels, Sample* samples) {
  constexpr float kWhite = std::numeric_limits<Sample>::max();
  // In one loop, the compiler branches on each clamp instead of vectorising.
  for (float& level : levels) level = std::min(std::max(level * (kWhite / 255) + 0.5F, 0.0F), kWhite);
  for (std::size_t x = 0; x < levels.size(); ++x)
    samples[x] = static_cast<Sample>(static_cast<int>(levels[x]));
}

class SimulatedSource final : public FrameSource {
 public:
  explicit SimulatedSource(SimulatedCamera camera)
      : camera_(std::move(camera)),
        info_{.kind = SourceKind::kSimulation,
              .format = camera_.format(),
              .fps = camera_.fps(),
              .last_time_s = camera_.source_time_s(camera_.frame_count() - 1)} {}

  const SourceInfo& info() const override { return info_; }

  std::optional<Frame> next(PicturePool* pool) override {
    if (interrupted() || next_frame_ == camera_.frame_count()) return std::nullopt;
    Frame frame{.source_time_s = camera_.source_time_s(next_frame_), .picture = pool->take()};
    camera_.render(next_frame_++, frame.picture);
    return frame;
  }

 private:
  SimulatedCamera camera_;
  SourceInfo info_;
  int next_frame_ = 0;
};

}  // namespace

SimulatedCamera::SimulatedCamera(Simulation simulation, int index)
    : simulation_(std::move(simulation)),
      index_(index),
      camera_(simulation_.cameras().at(index).calibrated()),
      clock_(simulation_.cameras()[index].clock),
      fps_(simulation_.cameras()[index].fps.value_or(0)),
      backdrop_(simulation_.scenario(), camera_) {}

PictureFormat SimulatedCamera::format() const {
  const std::vector<int>& bits = simulation_.scenario().picture.bits;
  return {camera_.size(), bits[index_ % bits.size()]};
}

int SimulatedCamera::frames_before(double site_time_s) const {
  return ticks_within((site_time_s - clock_.offset_s) / clock_.rate, fps_);
}

void SimulatedCamera::render(int frame, const Picture& picture) const {
  if (picture.format != format())
    throw std::invalid_argument("the picture has not the simulated camera's format");
  const auto [width, height] = camera_.size();
  const int spacing = backdrop_.spacing_px();
  const auto noise = static_cast<float>(simulation_.scenario().picture.noise);
  const std::vector<Sprite> sprites = sprites_of(simulation_, camera_, clock_, source_time_s(frame));
  const auto draw_backdrop = [&](int y, std::vector<float>& levels) {
    backdrop_.draw_grid_row(y / spacing, clock_.site_time_s(source_time_s(frame), 1.0 * y / height), levels);
  };
  Dice dice(simulation_.scenario().seed, Purpose::kPixelNoise, index_, frame);
  std::vector<float> above(backdrop_.row_length());
  std::vector<float> below(above.size());
  std::vector<float> levels(width);
  std::vector<const Sprite*> in_band;

  draw_backdrop(0, below);
  for (int top = 0; top < height; top += spacing) {
    above.swap(below);
    draw_backdrop(top + spacing, below);
    in_band.clear();
    for (const Sprite& sprite : sprites) {
      if (sprite.touches(top, top + spacing - 1)) in_band.push_back(&sprite);
    }
    for (int y = top; y < std::min(top + spacing, height); ++y) {
      blend(above.data(), below.data(), static_cast<float>(y - top) / static_cast<float>(spacing), levels);
      for (const Sprite* sprite : in_band) sprite->draw(y, levels);
      add_pixel_noise(levels, noise, dice);
      if (picture.format.bits == 8) {
        quantise(levels, picture.row<std::uint8_t>(y));
      } else {
        quantise(levels, picture.row<std::uint16_t>(y));
      }
    }
  }
}

std::vector<Vec2> SimulatedCamera::detections(int frame) const {
  const Scenario& scenario = simulation_.scenario();
  Dice dice(scenario.seed, Purpose::kDetection, index_, frame);
  std::vector<Vec2> points;
  for (const Flight& flight : simulation_.flights()) {
    const Vec2 error_px = dice.normal_pair() * scenario.errors.detection_px;
    const auto sighting = sight(flight, camera_, clock_, source_time_s(frame));
    if (sighting && camera_.in_picture(sighting->centre.pixel))
      points.push_back(sighting->centre.pixel + error_px);
  }
  // In the flyers' order, the points would give their identities away.
  std::ranges::stable_sort(points, {}, &Vec2::y);
  return points;
}

std::unique_ptr<FrameSource> open_simulated_source(const Simulation& simulation, int camera_index) {
  return std::make_unique<SimulatedSource>(SimulatedCamera(simulation, camera_index));
}

}  // namespace voxwatch
