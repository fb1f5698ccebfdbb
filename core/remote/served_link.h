// An engine's link to its nodes, if it has any, whose status also counts the consoles. So the outlets'
// metrics, which ask the engine itself, tell the same as a console does. Any thread.
#pragma once

#include <atomic>

#include "core/engine/network_status.h"
#include "core/engine/node_link.h"
#include "core/network/session.h"

namespace voxwatch::remote {

class ServedLink final : public NodeLink {
 public:
  // `nodes` is null where no camera names one.
  ServedLink(std::shared_ptr<NodeLink> nodes, std::shared_ptr<Session> session,
             const NetworkSettings& settings, std::size_t cameras);

  std::vector<std::unique_ptr<FrameSource>> open(
      bool live, const std::function<bool(const std::string& what)>& keep_waiting) override;
  void begin(const FeedContext& context, int preview_side_px) override;
  void end() override;
  std::shared_ptr<const NetworkStatus> status() const override;

  Session& session() const { return *session_; }
  void set_consoles(int count) { consoles_ = count; }
  void count_refused_change() { ++refused_changes_; }

 private:
  std::shared_ptr<Session> session_;
  std::shared_ptr<NodeLink> nodes_;
  std::string endpoint_;
  bool ptp_;
  std::size_t cameras_;
  std::atomic<int> consoles_ = 0;
  std::atomic<std::int64_t> refused_changes_ = 0;
};

}  // namespace voxwatch::remote
