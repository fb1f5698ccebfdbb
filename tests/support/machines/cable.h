// Two network namespaces of the test's own, and a cable between them that can lose packets or be cut. Nothing
// in them reaches any other network. Any thread.
#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <functional>
#include <thread>

namespace voxwatch::testing {

class Cable {
 public:
  enum End : std::uint8_t { kNear, kFar };
  static constexpr const char* kNearAddress = "10.77.0.1";

  Cable();
  ~Cable();
  Cable(const Cable&) = delete;
  Cable& operator=(const Cable&) = delete;

  // False where this user may not make namespaces.
  bool laid() const { return relay_.joinable(); }
  // The processes that `work` starts live at that end.
  void at(End end, const std::function<void()>& work) const;
  // The share of the packets, in each direction; 1 cuts it.
  void lose(double share) { loss_ = share; }
  std::int64_t packets_lost() const { return lost_; }

 private:
  void relay(const std::stop_token& stop);

  std::array<int, 2> namespaces_{-1, -1}, devices_{-1, -1};
  std::atomic<double> loss_ = 0;
  std::atomic<std::int64_t> lost_ = 0;
  std::jthread relay_;
};

}  // namespace voxwatch::testing
