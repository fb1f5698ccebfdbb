// How an engine stands with its nodes and consoles. Immutable once it is published, so any thread may read
// it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace voxwatch {

enum class NodeState : std::uint8_t { kAwaited, kConnected, kLost };

struct NodeStatus {
  std::string name;
  NodeState state = NodeState::kAwaited;
  std::string transport;                 // the one that is really in use; empty until it has been heard
  std::string backend;                   // "cuda" or "cpu"; empty for a grabber, which judges nothing
  std::vector<int> cameras;              // those that it reads now, in the site's order
  std::optional<double> load;            // 0 to 1
  std::optional<double> delay_ms;        // of the link, one way
  std::optional<double> clock_offset_s;  // how far its clock is ahead of the engine's
  double loss = 0;                       // the share of its messages, over the last seconds
  double bytes_per_s = 0;
};

struct NetworkStatus {
  std::string endpoint;
  bool secured = false;
  bool ptp = false;  // the offsets are shown, but not used
  std::vector<NodeStatus> nodes;
  int consoles = 0;
  std::int64_t refused = 0;  // messages that were malformed, too large or of an unknown version
};

}  // namespace voxwatch
