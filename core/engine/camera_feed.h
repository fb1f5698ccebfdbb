// One camera's way from its reader through its motion stage to the collator. read() and process() each run on
// a thread of their own, so that the next frame is decoded while this one is judged; any thread may stop().
#pragma once

#include <memory>

#include "core/compute/motion_stage.h"
#include "core/engine/camera_reader.h"

namespace voxwatch {

class CameraFeed {
 public:
  CameraFeed(int index, const SiteCamera& camera, std::unique_ptr<FrameSource> source, MotionStage stage,
             const HostAllocator& allocate, const FeedContext& context);

  void read() { reader_.read(); }
  void process();
  void stop() { reader_.stop(); }

 private:
  bool has_pictures() const { return reader_.info().format.has_value(); }
  void guide_stage(double time_s);
  void update_geometry(const Frame& frame);
  Arrival find_motion(const QueuedFrame& queued);

  int index_;
  Camera geometry_;
  FeedContext context_;
  MotionStage stage_;
  CameraReader reader_;
};

}  // namespace voxwatch
