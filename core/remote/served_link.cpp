#include "core/remote/served_link.h"

namespace voxwatch::remote {

ServedLink::ServedLink(std::shared_ptr<NodeLink> nodes, std::shared_ptr<Session> session,
                       const NetworkSettings& settings, std::size_t cameras)
    : session_(std::move(session)),
      nodes_(std::move(nodes)),
      endpoint_(settings.endpoint),
      ptp_(settings.ptp),
      cameras_(cameras) {}

std::vector<std::unique_ptr<FrameSource>> ServedLink::open(
    bool live, const std::function<bool(const std::string& what)>& keep_waiting) {
  return nodes_ ? nodes_->open(live, keep_waiting) : std::vector<std::unique_ptr<FrameSource>>(cameras_);
}

void ServedLink::begin(const FeedContext& context, int preview_side_px) {
  if (nodes_) nodes_->begin(context, preview_side_px);
}

void ServedLink::end() {
  if (nodes_) nodes_->end();
}

std::shared_ptr<const NetworkStatus> ServedLink::status() const {
  const auto status = std::make_shared<NetworkStatus>();
  if (nodes_) {
    *status = *nodes_->status();
  } else {
    status->secured = session_->secured();
  }
  status->endpoint = endpoint_;
  status->ptp = ptp_;
  status->consoles = consoles_;
  // Where the nodes share the session, they have counted its refusals already.
  status->refused = std::max(status->refused, session_->refused()) + refused_changes_;
  return status;
}

}  // namespace voxwatch::remote
