#include "core/remote/site_engine.h"

#include "core/engine/engine_wrapper.h"
#include "core/nodes/site_network.h"
#include "core/outlets/reporting_engine.h"
#include "core/remote/console_server.h"
#include "core/remote/served_link.h"
#include "core/remote/track_stream.h"

namespace voxwatch {
namespace {

constexpr int kServedPreviewSidePx = 480;  // about a tile's, on a full HD screen

class ServingEngine final : public EngineWrapper {
 public:
  // `served` is null where there is only multicast.
  ServingEngine(std::shared_ptr<const Site> site, const Settings& settings, EngineOptions options,
                const std::vector<std::string>& notices, const std::shared_ptr<Session>& served) {
    const std::uint64_t run = random_name();
    const bool own_previews = options.preview_side_px > 0 || options.voxels;
    std::vector<std::shared_ptr<Session>> sessions;
    if (settings.network.multicast.enabled) sessions.push_back(join_multicast(settings.network));
    std::shared_ptr<remote::ServedLink> link;
    if (served) {
      options.nodes = link =
          std::make_shared<remote::ServedLink>(options.nodes, served, settings.network, site->cameras.size());
      sessions.push_back(served);
      options.voxels = true;
      if (options.preview_side_px == 0) options.preview_side_px = kServedPreviewSidePx;
    }
    options.on_step = [this, first = std::move(options.on_step)](const Snapshot& snapshot) {
      if (first) first(snapshot);
      tracks_->send(snapshot);
    };
    inner_ = open_reporting_engine(std::move(site), settings, std::move(options), notices);
    tracks_.emplace(std::move(sessions), run);
    tracks_->follow([this] { return inner_->state() > EngineState::kPaused; });
    if (served) consoles_.emplace(link, *inner_, run, own_previews);
  }

  // No step may come once the senders have gone, and their last word is that the run has ended.
  ~ServingEngine() override {
    inner_->stop();
    while (!inner_->wait(1)) continue;
  }

  void inspect(const Inspection& inspection) override {
    consoles_ ? consoles_->inspect(inspection) : inner_->inspect(inspection);
  }
  std::vector<Event> take_events() override {
    return consoles_ ? consoles_->take_events() : inner_->take_events();
  }

 private:
  Engine& inner() const override { return *inner_; }

  std::unique_ptr<Engine> inner_;
  std::optional<remote::TrackSender> tracks_;
  std::optional<remote::ConsoleServer> consoles_;
};

}  // namespace

std::unique_ptr<Engine> open_site_engine(std::shared_ptr<const Site> site, const Settings& settings,
                                         EngineOptions options, const std::vector<std::string>& notices) {
  const std::shared_ptr<Session> session = open_site_network(site, settings, options);
  if (!settings.network.serve && !settings.network.multicast.enabled)
    return open_reporting_engine(std::move(site), settings, std::move(options), notices);
  return std::make_unique<ServingEngine>(std::move(site), settings, std::move(options), notices,
                                         settings.network.serve ? session : nullptr);
}

}  // namespace voxwatch
