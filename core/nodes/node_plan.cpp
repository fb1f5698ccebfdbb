#include "core/nodes/node_plan.h"

#include <algorithm>

namespace voxwatch {
namespace {

// Nodes that start together with the engine are not all heard at once.
constexpr double kStartS = 2;
// A node takes a camera only below this share of the overload, or the camera would soon move again.
constexpr double kRoomShare = 0.75;

}  // namespace

NodePlan::NodePlan(std::vector<std::vector<int>> choices, int nodes) : nodes_(nodes) {
  for (std::vector<int>& of_camera : choices) {
    const int first = of_camera.empty() ? 0 : of_camera.front();
    cameras_.push_back({std::move(of_camera), first});
  }
}

std::optional<int> NodePlan::node_of(int camera) const {
  return cameras_[camera].choices.empty() ? std::nullopt : std::optional(cameras_[camera].node);
}

std::vector<CameraMove> NodePlan::update(double now_s, std::span<const NodeReading> nodes,
                                         const std::vector<bool>& unread, double overload) {
  for (std::size_t i = 0; i < nodes_.size(); ++i) {
    nodes_[i].reading = nodes[i];
    if (!nodes[i].connected) nodes_[i].away_s = now_s;
    if (!nodes[i].connected || nodes[i].load < overload) nodes_[i].relaxed_s = now_s;
  }
  std::vector<CameraMove> moves;
  for (int index = 0; index < std::ssize(cameras_) && now_s >= kStartS; ++index) {
    PlannedCamera& camera = cameras_[index];
    if (!unread[index]) camera.read_s = now_s;
    const std::optional<CameraMove> move = move_for(index, now_s, overload);
    if (!move) continue;
    if (move->cause == MoveCause::kOverloaded || move->cause == MoveCause::kCannotRead)
      camera.fled_s[move->from] = now_s;
    camera.node = move->to;
    camera.read_s = nodes_[move->from].changed_s = nodes_[move->to].changed_s = now_s;
    moves.push_back(*move);
  }
  return moves;
}

std::optional<CameraMove> NodePlan::move_for(int index, double now_s, double overload) const {
  const PlannedCamera& camera = cameras_[index];
  if (camera.choices.size() < 2) return std::nullopt;
  const auto can_take = [&](int node) { return node != camera.node && nodes_[node].reading.connected; };
  const auto has_room = [&](int node) {
    const auto fled = camera.fled_s.find(node);
    return can_take(node) && nodes_[node].reading.load < kRoomShare * overload &&
           now_s - nodes_[node].changed_s >= kOverloadedS &&
           (fled == camera.fled_s.end() || now_s - fled->second >= kShunnedS);
  };
  const auto to_first = [&](const auto& suits, MoveCause cause) -> std::optional<CameraMove> {
    const auto node = std::ranges::find_if(camera.choices, suits);
    if (node == camera.choices.end()) return std::nullopt;
    return CameraMove{index, camera.node, *node, cause};
  };

  const PlannedNode& present = nodes_[camera.node];
  if (!present.reading.connected) {
    const auto roomy = to_first(has_room, MoveCause::kLost);
    return roomy ? roomy : to_first(can_take, MoveCause::kLost);
  }
  if (now_s - camera.read_s >= kUnreadS) return to_first(has_room, MoveCause::kCannotRead);
  if (now_s - std::max(present.relaxed_s, present.changed_s) >= kOverloadedS)
    return to_first(has_room, MoveCause::kOverloaded);
  const int home = camera.choices.front();
  if (!has_room(home) || now_s - nodes_[home].away_s < kSteadyS) return std::nullopt;
  return CameraMove{index, camera.node, home, MoveCause::kHomecoming};
}

}  // namespace voxwatch
