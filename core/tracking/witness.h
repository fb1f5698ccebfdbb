// A camera as fusion knows it: its geometry, its newest frames, and how noisy its bearings have proved.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/site/site.h"
#include "core/tracking/seen_frame.h"

namespace voxwatch {

class Witness {
 public:
  Witness(const SiteCamera& camera, const CarvingSettings& carving);

  // True where its rotation or clock has changed, which undoes any turn.
  bool retune(const SiteCamera& camera, const CarvingSettings& carving);

  // Corrects the site's aim by this small turn of what it sees, in radians about the world's axes.
  void turn(Vec3 angles);

  // As of its newest frame. The aim of one that moves is never corrected.
  const Camera& camera() const { return camera_; }
  bool moves() const { return moving_ != nullptr; }
  const std::vector<Polygon>& masks() const { return masks_; }
  const CameraClock& clock() const { return clock_; }
  double readout_s() const { return clock_.readout_s; }
  double row_time_s(const SeenFrame& frame, double row) const;

  // Starts a round. Until a frame is taken in it, the frames of an earlier one stand.
  void begin_round(double time_s);
  void take(std::shared_ptr<const MotionPacket> packet);

  // Whether its frames are of this round.
  bool has_news() const { return has_news_; }
  std::vector<SeenFrame>& frames() { return frames_; }
  const std::vector<SeenFrame>& frames() const { return frames_; }
  // Whether its newest frame saw anything, and is recent enough to speak for the present.
  bool current() const;
  // 0 until it is known.
  double frame_interval_s() const { return shortest_interval_s_.value_or(0); }
  // How long a frame speaks for the present.
  double patience_s() const;
  // Whether it would have shown an object there.
  bool watches(Vec3 position) const;

  // Of each coordinate of a small blob's centre; calibration errors are part of it.
  double noise_variance_px2() const { return noise_variance_px2_; }
  void learn_noise(double squared_residuals_px2, double degrees_of_freedom);

  // `index` is its camera's place in the site.
  void carry(StateArchive& archive, int index);

 private:
  std::shared_ptr<const SiteCamera> moving_;  // for its poses; none where it stands still
  Pose site_pose_;
  Camera camera_;
  CameraClock clock_;
  std::vector<Polygon> masks_;
  std::vector<SeenFrame> frames_;
  bool has_news_ = false;
  double now_s_ = 0;
  std::optional<double> shortest_interval_s_;
  double noise_variance_px2_;
  double most_variance_px2_;
};

}  // namespace voxwatch
