#include "core/nodes/site_network.h"

#include <algorithm>

#include "core/engine/network_status.h"
#include "core/nodes/hub.h"
#include "core/raw/raw_link.h"
#include "core/site/nodes.h"

namespace voxwatch {
namespace {

// Each camera belongs to one of the links.
class JoinedLinks final : public NodeLink {
 public:
  explicit JoinedLinks(std::vector<std::shared_ptr<NodeLink>> links) : links_(std::move(links)) {}

  std::vector<std::unique_ptr<FrameSource>> open(
      bool live, const std::function<bool(const std::string&)>& keep_waiting) override {
    std::vector<std::unique_ptr<FrameSource>> sources;
    for (const auto& link : links_) {
      auto opened = link->open(live, keep_waiting);
      sources.resize(opened.size());
      for (std::size_t i = 0; i < opened.size(); ++i) {
        if (opened[i]) sources[i] = std::move(opened[i]);
      }
    }
    return sources;
  }

  void begin(const FeedContext& context, int preview_side_px) override {
    for (const auto& link : links_) link->begin(context, preview_side_px);
  }

  void end() override {
    for (const auto& link : links_) link->end();
  }

  std::shared_ptr<const NetworkStatus> status() const override {
    auto all = std::make_shared<NetworkStatus>(*links_.front()->status());
    for (const auto& link : std::span(links_).subspan(1)) {
      const auto more = link->status();
      all->nodes.insert(all->nodes.end(), more->nodes.begin(), more->nodes.end());
      all->refused += more->refused;
      all->secured = all->secured && more->secured;
    }
    return all;
  }

 private:
  std::vector<std::shared_ptr<NodeLink>> links_;
};

}  // namespace

std::shared_ptr<Session> open_site_network(const std::shared_ptr<const Site>& site, const Settings& settings,
                                           EngineOptions& options) {
  std::vector<std::string> nodes = options.sources.empty() ? nodes_of(*site) : std::vector<std::string>{};
  std::vector<std::shared_ptr<NodeLink>> links;
  if (auto link = nodes.empty() ? nullptr : make_raw_link(site, settings)) links.push_back(std::move(link));
  for (const std::string& grabber : raw_nodes(settings.network)) std::erase(nodes, grabber);
  std::shared_ptr<Session> session;
  if (!nodes.empty() || settings.network.serve) session = listen_as_engine(settings.network, nodes);
  if (!nodes.empty()) links.insert(links.begin(), make_hub(session, site, settings, nodes));
  if (!links.empty()) options.nodes = std::make_shared<JoinedLinks>(std::move(links));
  return session;
}

}  // namespace voxwatch
