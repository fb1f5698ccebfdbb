#include "core/raw/raw_link.h"

#include <algorithm>
#include <format>
#include <list>

#include "core/engine/network_status.h"
#include "core/files/words.h"
#include "core/raw/inlet.h"
#include "core/raw/inlet_source.h"
#include "core/settings/flow_text.h"
#include "core/site/source_address.h"

namespace voxwatch {
namespace {

using raw::Clock;
using raw::milliseconds;

// A run of live cameras begins without a grabber that is later than this.
constexpr milliseconds kWaitForCameras{5000};
constexpr milliseconds kWaitForHello{5000};
constexpr std::size_t kSpareCallers = 16;

bool holds(const std::vector<std::string>& names, const std::string& name) {
  return std::ranges::find(names, name) != names.end();
}

class RawLink final : public NodeLink {
 public:
  RawLink(const Site& site, const NetworkSettings& settings, const std::vector<int>& cameras)
      : endpoint_(raw_endpoint(settings)),
        ptp_(settings.ptp),
        site_cameras_(site.cameras.size()),
        doorway_(std::in_place, settings) {
    for (const int index : cameras) inlets_[index] = std::make_shared<raw::Inlet>(site.cameras[index], ptp_);
    if (std::string note = missing_adapter_note(settings.raw); !note.empty())
      inlets_.begin()->second->tell(std::move(note));
    porter_ = std::jthread([this](const std::stop_token& stop) {
      while (!stop.stop_requested()) let_callers_in();
      callers_.clear();
      doorway_.reset();
    });
  }
  ~RawLink() override { close(); }

  std::vector<std::unique_ptr<FrameSource>> open(
      bool /*live*/, const std::function<bool(const std::string& what)>& keep_waiting) override {
    for (const Clock::time_point began = Clock::now();; std::this_thread::sleep_for(milliseconds(20))) {
      const std::vector<std::string> absent = absent_grabbers(Clock::now() - began < kWaitForCameras);
      if (absent.empty()) break;
      const std::string what =
          std::format("grabber{} {} at {}", absent.size() > 1 ? "s" : "", listed(absent, "and"), endpoint_);
      if (keep_waiting && !keep_waiting(what)) throw InputError("gave up waiting for " + what);
    }
    std::vector<std::unique_ptr<FrameSource>> sources(site_cameras_);
    for (const auto& [index, inlet] : inlets_) sources[index] = raw::source_of(inlet);
    return sources;
  }

  void begin(const FeedContext& /*context*/, int /*preview_side_px*/) override {}
  void end() override { close(); }

  std::shared_ptr<const NetworkStatus> status() const override {
    auto status = std::make_shared<NetworkStatus>();
    status->endpoint = endpoint_;
    status->ptp = ptp_;
    status->refused = refused_;
    std::vector<std::string> names;
    for (const auto& [index, inlet] : inlets_) {
      status->refused += inlet->standing().refused;
      if (!holds(names, inlet->camera().node)) names.push_back(inlet->camera().node);
    }
    for (const std::string& name : names) status->nodes.push_back(status_of(name));
    return status;
  }

 private:
  struct Caller {
    std::unique_ptr<raw::Channel> channel;
    Clock::time_point came = Clock::now();
  };

  std::vector<std::string> absent_grabbers(bool of_cameras_too) const {
    std::vector<std::string> absent;
    for (const auto& [index, inlet] : inlets_) {
      const std::string name = in_quotes(inlet->camera().node);
      if (!inlet->has_met() && (of_cameras_too || !inlet->live()) && !holds(absent, name))
        absent.push_back(name);
    }
    return absent;
  }

  NodeStatus status_of(const std::string& name) const {
    NodeStatus node{.name = name};
    double frames_per_s = 0, lost_per_s = 0;
    for (const auto& [index, inlet] : inlets_) {
      if (inlet->camera().node != name) continue;
      const raw::Inlet::Standing standing = inlet->standing();
      if (!standing.delay_ms) continue;
      if (node.state == NodeState::kAwaited) node.state = NodeState::kLost;
      if (node.transport.empty()) node.transport = standing.transport;
      if (!standing.connected) continue;
      node.state = NodeState::kConnected;
      node.cameras.push_back(index);
      node.delay_ms = std::max(node.delay_ms, standing.delay_ms);
      if (!node.clock_offset_s) node.clock_offset_s = standing.clock_offset_s;
      node.bytes_per_s += standing.bytes_per_s;
      frames_per_s += standing.frames_per_s;
      lost_per_s += standing.lost_per_s;
    }
    if (lost_per_s > 0) node.loss = lost_per_s / (frames_per_s + lost_per_s);
    return node;
  }

  void let_callers_in() {
    const std::size_t room = inlets_.size() + kSpareCallers - callers_.size();
    for (auto& channel : doorway_->take_callers(room, milliseconds(callers_.empty() ? 200 : 1), bell_))
      callers_.push_back({std::move(channel)});
    for (auto caller = callers_.begin(); caller != callers_.end();)
      caller = keeps_waiting(*caller) ? std::next(caller) : callers_.erase(caller);
  }

  // One that is refused stays until it has heard why, and hangs up.
  bool keeps_waiting(Caller& caller) {
    raw::Channel& channel = *caller.channel;
    bool stands = true;
    try {
      channel.turn(milliseconds(0), bell_);
    } catch (const std::runtime_error&) {
      stands = false;
    }
    if (channel.offer()) {
      ++refused_;
      channel.decline();
    }
    if (const int refused = channel.take_refused()) {
      refused_ += refused;
      channel.send(raw::Refusal{"the engine cannot read its messages: are both the same version?"});
    }
    while (const std::optional<raw::Message> message = channel.receive()) {
      const auto* hello = std::get_if<raw::Hello>(&*message);
      if (hello == nullptr) {
        ++refused_;
      } else if (const std::optional<raw::Refusal> refusal = admit(*hello, caller.channel)) {
        channel.send(*refusal);
      } else {
        return false;
      }
    }
    return stands && Clock::now() - caller.came < kWaitForHello;
  }

  std::optional<raw::Refusal> admit(const raw::Hello& hello, std::unique_ptr<raw::Channel>& channel) {
    for (const auto& [index, inlet] : inlets_) {
      if (inlet->camera().name == hello.camera && inlet->camera().node == hello.node)
        return inlet->admit(hello, channel);
    }
    return raw::Refusal{std::format("the engine's site has no camera {} at a grabber {}",
                                    in_quotes(hello.camera), in_quotes(hello.node)),
                        true};
  }

  void close() {
    const std::scoped_lock lock(closing_);
    if (!porter_.joinable()) return;
    porter_.request_stop();
    bell_.ring();
    porter_.join();
    for (const auto& [index, inlet] : inlets_) inlet->close();
    for (const auto& [index, inlet] : inlets_) inlet->join();
  }

  const std::string endpoint_;
  const bool ptp_;
  const std::size_t site_cameras_;
  std::map<int, std::shared_ptr<raw::Inlet>> inlets_;  // by the camera's place in the site
  std::atomic<std::int64_t> refused_ = 0;
  std::mutex closing_;
  raw::Bell bell_;
  std::optional<raw::Doorway> doorway_;  // these two are the porter's
  std::list<Caller> callers_;
  std::jthread porter_;
};

void require_grabbable(const SiteCamera& camera) {
  if (!camera.spare_nodes.empty()) {
    throw InputError(camera.place, "camera " + in_quotes(camera.name) +
                                       " names several nodes, and one is a grabber (network.raw.nodes). A "
                                       "grabber's camera cannot move to another node: name only one");
  }
  if (is_table_name(camera.source)) throw raw::no_pictures_error(camera);
}

}  // namespace

std::vector<std::string> raw_nodes(const NetworkSettings& settings) {
  return list_in(settings.raw.nodes);
}

std::vector<int> raw_cameras(const Site& site, const NetworkSettings& settings) {
  const std::vector<std::string> grabbers = raw_nodes(settings);
  std::vector<std::string> named;
  std::vector<int> cameras;
  for (int i = 0; i < std::ssize(site.cameras); ++i) {
    const SiteCamera& camera = site.cameras[i];
    if (!camera.node.empty() && !holds(named, camera.node)) named.push_back(camera.node);
    if (!holds(grabbers, camera.node) &&
        std::ranges::find_first_of(camera.spare_nodes, grabbers) == camera.spare_nodes.end()) {
      continue;
    }
    require_grabbable(camera);
    cameras.push_back(i);
  }
  for (const std::string& name : grabbers) {
    if (!named.empty() && !holds(named, name)) {
      throw InputError("network.raw.nodes has " + in_quotes(name) + ", which no camera names as its node; " +
                       suggestion(name, named));
    }
  }
  if (!cameras.empty() && !settings.insecure) {
    throw InputError(
        "raw frames (network.raw.nodes) go through UCX, which has neither authentication nor encryption. Set "
        "network.insecure to true if you trust all who can reach " +
        raw_endpoint(settings));
  }
  return cameras;
}

std::shared_ptr<NodeLink> make_raw_link(const std::shared_ptr<const Site>& site, const Settings& settings) {
  const std::vector<int> cameras = raw_cameras(*site, settings.network);
  return cameras.empty() ? nullptr : std::make_shared<RawLink>(*site, settings.network, cameras);
}

}  // namespace voxwatch
