// Which node reads each camera of a live run. It has no clock and no I/O. One thread at a time.
#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <vector>

namespace voxwatch {

struct NodeReading {
  bool connected = false;
  double load = 0;
};

enum class MoveCause : std::uint8_t { kLost, kCannotRead, kOverloaded, kHomecoming };

struct CameraMove {
  int camera = 0, from = 0, to = 0;
  MoveCause cause = MoveCause::kLost;
};

class NodePlan {
 public:
  static constexpr double kOverloadedS = 3;  // and the time between two moves that touch one node
  static constexpr double kUnreadS = 3;
  static constexpr double kSteadyS = 10;
  static constexpr double kShunnedS = 300;

  // For each camera the nodes that can read it, the preferred first; none where the engine reads it.
  NodePlan(std::vector<std::vector<int>> choices, int nodes);

  std::optional<int> node_of(int camera) const;
  // `now_s` counts from 0. `unread` says of each camera whether its node tells of trouble with it.
  std::vector<CameraMove> update(double now_s, std::span<const NodeReading> nodes,
                                 const std::vector<bool>& unread, double overload);

 private:
  static constexpr double kLongAgoS = -std::numeric_limits<double>::infinity();

  struct PlannedCamera {
    std::vector<int> choices;
    int node = 0;
    double read_s = 0;             // when it last had no trouble, or was moved
    std::map<int, double> fled_s;  // by node
  };
  struct PlannedNode {
    NodeReading reading;
    double away_s = 0, relaxed_s = 0;  // when it last was
    double changed_s = kLongAgoS;
  };

  std::optional<CameraMove> move_for(int index, double now_s, double overload) const;

  std::vector<PlannedCamera> cameras_;
  std::vector<PlannedNode> nodes_;
};

}  // namespace voxwatch
