// One camera's way from a frame to a MotionPacket. It holds that camera's background; one thread at a time.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/compute/backend.h"
#include "core/compute/blob_finder.h"
#include "core/compute/guidance.h"
#include "core/compute/learning_schedule.h"
#include "core/compute/motion_packet.h"
#include "core/compute/order_writer.h"
#include "core/compute/preview.h"
#include "core/compute/steadiness.h"
#include "core/geometry/polygon.h"

namespace voxwatch {

struct MotionCamera {
  std::string name;
  std::optional<PictureFormat> format;  // none for a table of points
  std::vector<Polygon> masks;
};

class MotionStage {
 public:
  MotionStage(int camera, const MotionSettings& settings, std::vector<Polygon> masks, MotionSetup setup,
              std::unique_ptr<MotionKernel> kernel);

  // From the next frame on. The background is kept, so knobs that need a restart must be as they were.
  void retune(const MotionSettings& settings, const std::vector<Polygon>& masks);

  // Goes on with a kernel of that back end, at motion.binning times `coarseness`, a power of two. `frame` is
  // the last one. The model comes along; where the old device no longer gives it, it is learnt again. What
  // the new back end throws leaves the stage as it was.
  void move_to(const Backend& backend, int coarseness, PictureView frame);
  void set_precedence(Precedence precedence);
  // The next frame becomes the background.
  void relearn() { schedule_.restart(); }

  // For the next frame only.
  void guide(Guidance guidance);

  // Fills `preview` too, unless it is null.
  MotionPacket process(PictureView frame, double source_time_s, Preview* preview = nullptr);
  // Points that some other detector has found.
  MotionPacket process(std::span<const Vec2> points, double source_time_s) const;

 private:
  MotionRule next_rule(const Guidance& guidance);

  int camera_;
  MotionSettings settings_;  // with the kernel's binning
  int finest_binning_;
  std::vector<Polygon> masks_;
  MotionSetup setup_;
  std::unique_ptr<MotionKernel> kernel_;
  Guidance guidance_;
  std::int64_t frames_ = 0;
  double counts_in_level_ = 1;
  LearningSchedule schedule_;
  Steadiness steadiness_;
  OrderWriter orders_;
  std::unique_ptr<MotionFindings> found_ = std::make_unique<MotionFindings>();
  BlobFinder blobs_;
};

// `preview_side_px` is the longest side that a preview may have, or 0 for none.
// Throws InputError where a picture is smaller than its binning.
MotionStage make_motion_stage(const Backend& backend, const MotionSettings& settings, int index,
                              const MotionCamera& camera, int preview_side_px = 0);
// One for each camera.
std::vector<MotionStage> make_motion_stages(const Backend& backend, const MotionSettings& settings,
                                            std::span<const MotionCamera> cameras, int preview_side_px = 0);

}  // namespace voxwatch
