// A node's way from one camera's frame to its motion and, now and then, its pictures. One thread at a time.
#pragma once

#include "core/capture/frame_source.h"
#include "core/nodes/node_context.h"

namespace voxwatch {

class NodeJudge {
 public:
  NodeJudge(const NodeContext& context, std::optional<PictureFormat> format)
      : context_(context), format_(format) {}

  // Sends the pictures itself. Where a GPU fails, the CPU takes over.
  FrameMotion judge(const Frame& frame, const Charter& charter, const Duty& duty, const Order& order);

 private:
  MotionPacket find_motion(const Frame& frame, const Charter& charter, const Duty& duty, const Order& order,
                           Preview* preview);
  bool pictures_are_due(double time_s, double rate_hz);
  void send_pictures(const Frame& frame, const Order& order, int camera, const Preview* preview);

  NodeContext context_;
  std::optional<PictureFormat> format_;
  std::optional<MotionStage> stage_;
  int worker_ = 0;
  std::optional<double> pictured_s_, judged_s_;
  PreviewEncoder encoder_;
};

}  // namespace voxwatch
