// What the engine needs of cameras that other machines read.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "core/capture/frame_source.h"
#include "core/compute/guidance.h"
#include "core/engine/close_up.h"
#include "core/engine/feed_context.h"

namespace voxwatch {

// A frame that its node judges. For the camera's motion thread.
class RemoteMotion {
 public:
  RemoteMotion() = default;
  virtual ~RemoteMotion() = default;
  RemoteMotion(const RemoteMotion&) = delete;
  RemoteMotion& operator=(const RemoteMotion&) = delete;

  // Live, the frame has been judged already, so the orders are for the camera's next, which is this much
  // later.
  virtual double lead_s() const = 0;
  // Nothing where the frame was lost, or the source interrupted.
  virtual std::optional<Arrival> judge(Guidance guidance, const CropOrders& crops) = 0;
};

// The engine calls these in their order; any thread may call status().
class NodeLink {
 public:
  NodeLink() = default;
  virtual ~NodeLink() = default;
  NodeLink(const NodeLink&) = delete;
  NodeLink& operator=(const NodeLink&) = delete;

  // One for each of the site's cameras, and null for those that name no node. It may wait for the nodes.
  virtual std::vector<std::unique_ptr<FrameSource>> open(
      bool live, const std::function<bool(const std::string& what)>& keep_waiting) = 0;
  // The context lasts until end().
  virtual void begin(const FeedContext& context, int preview_side_px) = 0;
  // May come more than once, and without begin().
  virtual void end() = 0;

  virtual std::shared_ptr<const NetworkStatus> status() const = 0;
};

}  // namespace voxwatch
