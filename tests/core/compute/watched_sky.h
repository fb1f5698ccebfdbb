// One camera's motion stage on a small scene that a test paints frame by frame, with seeded noise.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <utility>
#include <vector>

#include "core/compute/motion_stage.h"

namespace voxwatch::testing {

using Scene = std::function<double(double x, double y)>;  // grey levels

inline double speck(double x, double y, Vec2 centre, double contrast = 40) {
  const Vec2 off{x - centre.x, y - centre.y};
  return dot(off, off) > 50 ? 0 : contrast * std::exp(-dot(off, off) / (2 * 1.2 * 1.2));
}

inline double distance_px(const Blob& blob, Vec2 place) {
  return std::hypot(blob.centre_px.x - place.x, blob.centre_px.y - place.y);
}

class WatchedSky {
 public:
  explicit WatchedSky(PictureSize size, double noise = 4, const MotionSettings& settings = {})
      : size_(size), noise_(noise), pixels_(static_cast<std::size_t>(size.width) * size.height) {
    Settings on_cpu;
    on_cpu.system.backend = BackendChoice::kCpu;
    const MotionCamera camera{"north", PictureFormat{size, 8}};
    backend_ = open_backend(on_cpu);
    stages_ = make_motion_stages(*backend_, settings, {&camera, 1});
  }

  MotionPacket see(const Scene& scene, Guidance guidance = {}) {
    for (int i = 0; i < std::ssize(pixels_); ++i) {
      const int row = i / size_.width;
      const double level = scene(i % size_.width, row) + noise_ * normal_(random_);
      pixels_[i] = static_cast<std::byte>(std::clamp(std::lround(level), 0L, 255L));
    }
    stages_[0].guide(std::move(guidance));
    return see_again();
  }

  // The last picture, to the bit.
  MotionPacket see_again() { return stages_[0].process(view(), frames_++ / 30.0); }

  void rescale(int coarseness) { stages_[0].move_to(*backend_, coarseness, view()); }

  void learn(const Scene& scene, int frames = 40) {
    for (int i = 0; i < frames; ++i) see(scene);
  }

 private:
  PictureView view() const { return {{size_, 8}, pixels_.data(), static_cast<std::size_t>(size_.width)}; }

  std::unique_ptr<Backend> backend_;
  PictureSize size_;
  double noise_;
  std::vector<std::byte> pixels_;
  std::vector<MotionStage> stages_;
  std::mt19937_64 random_{1};
  std::normal_distribution<double> normal_;
  int frames_ = 0;
};

}  // namespace voxwatch::testing
