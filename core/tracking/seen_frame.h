// One camera's frame as fusion holds it: its blobs, and which of them a track explains.
#pragma once

#include <algorithm>
#include <limits>
#include <memory>
#include <utility>
#include <vector>

#include "core/compute/motion_packet.h"

namespace voxwatch {

class StateArchive;

inline Vec2 in_doubles(Vec2f v) {
  return {v.x, v.y};
}

inline double longer_side_px(const Blob& blob) {
  return 1 + std::max(blob.max_px.x - blob.min_px.x, blob.max_px.y - blob.min_px.y);
}

// Along the worse axis; 0 inside the blob's box.
inline double distance_to_box_px(const Blob& blob, Vec2 pixel) {
  return std::max({0.0, blob.min_px.x - pixel.x, pixel.x - blob.max_px.x, blob.min_px.y - pixel.y,
                   pixel.y - blob.max_px.y});
}

class SeenFrame {
 public:
  // `time_s` is the site time of the middle row.
  SeenFrame(std::shared_ptr<const MotionPacket> packet, double time_s)
      : packet_(std::move(packet)),
        time_s_(time_s),
        explained_(packet_->blobs.size()),
        unexplained_(packet_->blobs.size()) {
    for (const Blob& blob : blobs()) tallest_px_ = std::max(tallest_px_, blob.max_px.y - blob.min_px.y);
  }

  const MotionPacket& packet() const { return *packet_; }
  const std::shared_ptr<const MotionPacket>& shared_packet() const { return packet_; }
  const std::vector<Blob>& blobs() const { return packet_->blobs; }
  double time_s() const { return time_s_; }

  // A table's point is taken on trust.
  float sigmas(int blob) const {
    return packet_->sight == Sight::kPointsOnly ? std::numeric_limits<float>::max() : blobs()[blob].sigmas;
  }
  // Listed only because a track was expected there.
  bool weak(int blob) const { return sigmas(blob) < packet_->listed_sigmas; }

  bool explained(int blob) const { return explained_[blob]; }
  std::size_t unexplained() const { return unexplained_; }
  void explain(int blob) {
    if (!explained_[blob]) --unexplained_;
    explained_[blob] = true;
  }

  // Calls visit(index) for each blob whose box comes that near. Blobs are in the order of their top rows.
  template <class Visit>
  void for_blobs_near(Vec2 pixel, double reach_px, Visit visit) const {
    auto blob = std::ranges::lower_bound(blobs(), pixel.y - reach_px - tallest_px_, {},
                                         [](const Blob& b) -> double { return b.min_px.y; });
    for (; blob != blobs().end() && blob->min_px.y <= pixel.y + reach_px; ++blob) {
      if (distance_to_box_px(*blob, pixel) <= reach_px) visit(static_cast<int>(blob - blobs().begin()));
    }
  }

  void carry(StateArchive& archive);

 private:
  std::shared_ptr<const MotionPacket> packet_;
  double time_s_;
  float tallest_px_ = 0;
  std::vector<bool> explained_;
  std::size_t unexplained_;
};

}  // namespace voxwatch
