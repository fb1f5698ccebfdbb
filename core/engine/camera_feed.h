// One camera's way from its reader through its motion stage to the collator. read() and process() each run on
// a thread of their own, so that the next frame is decoded while this one is judged; any thread may stop().
#pragma once

#include <memory>

#include "core/engine/camera_reader.h"
#include "core/engine/picture_budget.h"
#include "core/engine/supervisor.h"

namespace voxwatch {

// What all of a run's motion threads share.
struct MotionContext {
  Workers& workers;
  Supervisor& supervisor;
  const PictureBudget& pictures;
};

class CameraFeed {
 public:
  CameraFeed(int index, const SiteCamera& camera, std::unique_ptr<FrameSource> source, PlacedStage placed,
             const FeedContext& context, const MotionContext& motion);

  void read() { reader_.read(); }
  void process();
  void stop() { reader_.stop(); }

 private:
  bool has_pictures() const { return reader_.info().format.has_value(); }
  bool is_given_up(const QueuedFrame& queued, const Regime* regime);
  void notice_outage(double time_s);
  std::optional<Arrival> judge(const QueuedFrame& queued, const Regime* regime);
  std::optional<Arrival> judge_at_node(const QueuedFrame& queued);
  Guidance guidance_at(double time_s);
  void update_geometry(const Frame& frame);
  void follow(const CameraRegime* orders, PictureView frame);
  bool fetch_to_host(Picture& picture);
  std::optional<Arrival> judge_picture(const QueuedFrame& queued, const CameraRegime* orders);
  Arrival find_motion(const QueuedFrame& queued, PictureView picture, const ControlState& controls);

  int index_;
  Camera geometry_;
  FeedContext context_;
  MotionContext motion_;
  MotionStage stage_;
  int worker_;
  int coarseness_ = 1;
  int times_shed_ = 0;
  std::optional<double> last_time_s_;
  RecentMedian period_s_;
  HostMemory fetched_;  // for frames decoded on a GPU that cannot judge them
  CameraReader reader_;
};

}  // namespace voxwatch
