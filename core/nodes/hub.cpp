#include "core/nodes/hub.h"

#include <algorithm>
#include <format>
#include <thread>

#include "core/codecs/bytes.h"
#include "core/engine/network_status.h"
#include "core/files/words.h"
#include "core/network/keys.h"
#include "core/network/random_name.h"
#include "core/nodes/camera_line.h"
#include "core/nodes/node_plan.h"
#include "core/nodes/traffic_meter.h"
#include "core/site/nodes.h"
#include "core/site/source_address.h"

namespace voxwatch {
namespace {

constexpr std::chrono::duration<double> kTick(kReportPeriodS);
constexpr double kOfflinePatienceS = 30;
// A frame from further ahead would hold up its camera until then.
constexpr double kMostEarlyS = 1;
constexpr double kMostPtpErrorS = 0.02;

struct Peer {
  std::string name;
  std::shared_ptr<Outbox> outbox;
  NodeState state = NodeState::kAwaited;
  double silent_s = 0;
  std::int64_t reports = 0;  // since it was last connected
  Report report;
  Terms terms;
  TrafficMeter traffic;
  bool shared_memory = false;
  bool told_of_clock = false, told_of_twin = false;
  std::uint64_t former_process = 0;
};

std::vector<std::vector<int>> choices_of(const Site& site, const std::vector<std::string>& nodes) {
  std::vector<std::vector<int>> choices;
  for (const SiteCamera& camera : site.cameras) {
    std::vector<int>& of_camera = choices.emplace_back();
    for (const std::string& name : nodes_of(camera)) {
      const auto node = std::ranges::find(nodes, name);
      if (node == nodes.end()) break;
      of_camera.push_back(static_cast<int>(node - nodes.begin()));
    }
  }
  return choices;
}

const char* words_for(MoveCause cause) {
  if (cause == MoveCause::kLost) return "which does not answer";
  if (cause == MoveCause::kCannotRead) return "which cannot read it";
  return cause == MoveCause::kOverloaded ? "which is overloaded" : "as its own is back";
}

class Hub final : public NodeLink {
 public:
  Hub(std::shared_ptr<Session> session, std::shared_ptr<const Site> site, const Settings& settings,
      const std::vector<std::string>& nodes)
      : session_(std::move(session)),
        site_(std::move(site)),
        controls_(Controls(settings, site_).state()),
        plan_(choices_of(*site_, nodes), static_cast<int>(nodes.size())),
        lines_(site_->cameras.size()) {
    for (const std::string& name : nodes)
      peers_.push_back({name, session_->outbox(key_to_node(name), Urgency::kMotionAndTracks)});
  }

  ~Hub() override {
    Hub::end();
    subscriptions_.clear();
    ticker_ = {};
    for (const auto& line : lines_) {
      if (line) line->hand_to("", run_, nullptr);  // no outbox may outlive the session
    }
  }

  std::vector<std::unique_ptr<FrameSource>> open(
      bool live, const std::function<bool(const std::string&)>& keep_waiting) override {
    listen(live);
    for (std::string what = awaited(); !what.empty(); what = awaited()) {
      if (keep_waiting && !keep_waiting(what)) throw InputError("stopped while waiting for " + what);
      std::this_thread::sleep_for(kTick / 4);
    }
    std::vector<std::unique_ptr<FrameSource>> sources;
    sources.reserve(lines_.size());
    for (std::size_t i = 0; i < lines_.size(); ++i)
      sources.push_back(lines_[i] ? lines_[i]->make_source(site_->cameras[i]) : nullptr);
    return sources;
  }

  void begin(const FeedContext& context, int preview_side_px) override {
    const std::scoped_lock lock(mutex_);
    context_.emplace(context);
    controls_ = context.controls.state();
    phase_ = RunPhase::kRunning;
    preview_side_px_ = preview_side_px;
    revise_terms();
  }

  void end() override {
    const std::scoped_lock lock(mutex_);
    if (phase_ >= RunPhase::kOver) return;
    phase_ = live_ && !has_played_out() ? RunPhase::kBrokenOff : RunPhase::kOver;
    context_.reset();
    revise_terms();
  }

  std::shared_ptr<const NetworkStatus> status() const override {
    const std::scoped_lock lock(mutex_);
    const NetworkSettings& settings = controls_->settings->network;
    auto status = std::make_shared<NetworkStatus>(settings.endpoint, session_->secured(), settings.ptp);
    status->refused = session_->refused();
    for (const Peer& peer : peers_) {
      NodeStatus& node =
          status->nodes.emplace_back(peer.name, peer.state, transport_of(peer), peer.report.backend);
      for (const Duty& duty : peer.terms.duties) node.cameras.push_back(duty.camera);
      node.loss = peer.traffic.loss();
      node.bytes_per_s = peer.traffic.bytes_per_s();
      if (peer.state != NodeState::kConnected) continue;
      node.load = peer.report.load;
      node.delay_ms = peer.report.delay_ms;
      node.clock_offset_s = peer.report.utc_ahead_s;
    }
    return status;
  }

 private:
  static std::string transport_of(const Peer& peer) {
    return peer.shared_memory ? "shared memory" : peer.report.protocol;
  }

  void listen(bool live) {
    std::unique_lock lock(mutex_);
    live_ = live;
    for (int camera = 0; camera < std::ssize(lines_); ++camera) {
      if (!plan_.node_of(camera)) continue;
      lines_[camera] = std::make_shared<CameraLine>(camera, live, is_real(camera));
      hand_over(camera);
    }
    revise_terms();
    lock.unlock();
    for (int node = 0; node < std::ssize(peers_); ++node) {
      const auto take_message = [this, node](std::string_view, const Message& message) {
        take(node, message);
      };
      const auto note = [this, node](const Receipt& receipt) {
        const std::scoped_lock guard(mutex_);
        peers_[node].traffic.add(receipt);
        peers_[node].shared_memory = receipt.shared_memory;
      };
      subscriptions_.push_back(session_->subscribe(key_from_node(peers_[node].name), {take_message, note}));
    }
    ticker_ = std::jthread([this](const std::stop_token& stop) { keep_ticking(stop); });
  }

  // Otherwise the run was stopped, as by a console that restarts it, and the nodes had better stay.
  bool has_played_out() const {
    constexpr double kMarginS = 0.5;
    return context_ && (context_->clock.now_s() + kMarginS >= context_->end_time_s ||
                        std::ranges::all_of(lines_, [](const auto& line) {
                          return !line || line->news().state > DutyState::kOpen;
                        }));
  }

  bool is_real(int camera) const { return is_live_source(site_->cameras[camera].source); }
  Peer& peer_of(int camera) { return peers_[plan_.node_of(camera).value_or(0)]; }

  void hand_over(int camera) { lines_[camera]->hand_to(peer_of(camera).name, run_, peer_of(camera).outbox); }

  // A real camera is not waited for: it may be away at any time.
  std::string awaited() {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> names;
    for (int camera = 0; camera < std::ssize(lines_); ++camera) {
      if (!lines_[camera] || is_real(camera)) continue;
      const DutyState state = lines_[camera]->news().state;
      if (state > DutyState::kEnded) return "";
      const std::string name = in_quotes(peer_of(camera).name);
      const bool ready = state != DutyState::kOpening && peer_of(camera).reports >= kSettledReports;
      if (!ready && std::ranges::count(names, name) == 0) names.push_back(name);
    }
    if (names.empty()) return "";
    return std::format("{} {} at {}", names.size() == 1 ? "node" : "nodes", listed(names, "and"),
                       controls_->settings->network.endpoint);
  }

  void take(int node, const Message& message) {
    const auto kind = static_cast<NodeMessage>(message.kind);
    if (kind == NodeMessage::kReport) {
      answer(peers_[node], decode_report(message.body));
    } else if (kind == NodeMessage::kMotion) {
      FrameMotion motion = decode_frame_motion(message.body, *fitted_site());
      const int camera = motion.packet->camera;
      if (reads(node, camera) && is_wanted(peers_[node], motion)) lines_[camera]->take(std::move(motion));
    } else if (kind == NodeMessage::kPictures) {
      FramePictures pictures = decode_frame_pictures(message.body);
      const int camera = pictures.camera;
      if (reads(node, camera)) lines_[camera]->take(std::move(pictures));
    } else {
      throw DamagedData();
    }
  }

  // Once the run has begun, its cameras have the sizes of their footage.
  std::shared_ptr<const Site> fitted_site() const {
    const std::scoped_lock lock(mutex_);
    return controls_->site;
  }

  bool reads(int node, int camera) {
    const std::scoped_lock lock(mutex_);
    return camera < std::ssize(lines_) && plan_.node_of(camera) == node;
  }

  bool is_wanted(const Peer& peer, const FrameMotion& motion) {
    const MotionPacket& packet = *motion.packet;
    const std::scoped_lock lock(mutex_);
    const double time_s = controls_->site->cameras[packet.camera].clock.frame_time_s(packet.source_time_s);
    return motion.run == run_ && motion.process == peer.report.process &&
           (!live_ || (context_ && time_s <= context_->clock.now_s() + kMostEarlyS));
  }

  void answer(Peer& peer, Report report) {
    const std::scoped_lock lock(mutex_);
    if (!admit(peer, report.process)) return;
    Beat beat{report.process, run_, report.clock, read_clocks()};
    if (context_) {
      beat.site_time_s = context_->clock.now_s();
      beat.stands = context_->clock.stands();
    }
    peer.outbox->send(encode(beat));
    peer.report = std::move(report);
    peer.silent_s = 0;
    if (std::exchange(peer.state, NodeState::kConnected) != NodeState::kConnected) peer.reports = 0;
    if (++peer.reports == kSettledReports) tell_of_link(peer);
    if (peer.report.run != run_ || peer.report.revision != peer.terms.revision) {
      peer.outbox->send(encode(peer.terms));
      return;
    }
    for (const DutyNews& news : peer.report.duties) {
      if (std::ranges::count(peer.terms.duties, news.camera, &Duty::camera) > 0)
        lines_[news.camera]->take(news);
    }
  }

  // The newest process of that name is the node, unless the one before it is heard again.
  bool admit(Peer& peer, std::uint64_t process) {
    if (process == peer.report.process) return true;
    if (process == peer.former_process && peer.state == NodeState::kConnected) {
      if (context_ && !std::exchange(peer.told_of_twin, true))
        tell(std::format("two processes call themselves node {}; stop one", in_quotes(peer.name)));
      return false;
    }
    peer.former_process = peer.report.process;
    peer.state = NodeState::kAwaited;
    for (const Duty& duty : peer.terms.duties) lines_[duty.camera]->restart();
    return true;
  }

  void revise_terms() {
    for (Peer& peer : peers_) {
      peer.terms = {run_,  peer.terms.revision + 1, phase_,
                    live_, preview_side_px_,        preview_side_px_ > 0 && controls_->inspection.previews};
      peer.terms.knobs = shared_knobs(*controls_->settings);
    }
    for (int index = 0; index < std::ssize(lines_); ++index) {
      if (!lines_[index]) continue;
      const SiteCamera& camera = controls_->site->cameras[index];
      peer_of(index).terms.duties.push_back(
          {index, camera.name, camera.size.value_or(PictureSize{}), camera.clock, camera.masks});
    }
    for (const Peer& peer : peers_) peer.outbox->send(encode(peer.terms));
  }

  void keep_ticking(const std::stop_token& stop) {
    std::condition_variable_any never;
    std::unique_lock lock(mutex_);
    for (auto last = WallClock::now();
         !never.wait_for(lock, stop, kTick, [&] { return stop.stop_requested(); });) {
      const auto now = WallClock::now();
      // Where this process was held up, the nodes were not silent.
      tick(std::min(milliseconds_between(std::exchange(last, now), now) / 1000, 3 * kReportPeriodS));
    }
  }

  void tick(double passed_s) {
    age_s_ += passed_s;
    for (Peer& peer : peers_) watch(peer, passed_s);
    bool changed = live_ && move_cameras();
    if (context_) {
      const auto before = std::exchange(controls_, context_->controls.state());
      changed = changed || before->settings != controls_->settings || before->site != controls_->site ||
                before->inspection.previews != controls_->inspection.previews;
    }
    if (changed) revise_terms();
    for (int camera = 0; camera < std::ssize(lines_); ++camera) {
      if (lines_[camera]) tend(camera);
    }
  }

  void watch(Peer& peer, double passed_s) {
    peer.traffic.pass(passed_s);
    peer.silent_s += passed_s;
    if (peer.state == NodeState::kConnected && peer.silent_s >= kSilentWhenLostS) {
      peer.state = NodeState::kLost;
      tell(std::format("node {} does not answer{}", in_quotes(peer.name),
                       live_ ? "" : std::format("; it is awaited for {:g} s", kOfflinePatienceS)));
    }
    const double error_s = peer.report.utc_ahead_s.value_or(0);
    const double doubt_s = kMostPtpErrorS + peer.report.delay_ms.value_or(0) / 1000;
    if (context_ && controls_->settings->network.ptp && std::abs(error_s) > doubt_s &&
        !std::exchange(peer.told_of_clock, true)) {
      tell(std::format("network.ptp is on, but the clock of node {} is {:+.3f} s out, and so are its frames",
                       in_quotes(peer.name), error_s));
    }
  }

  bool move_cameras() {
    std::vector<NodeReading> readings;
    readings.reserve(peers_.size());
    for (const Peer& peer : peers_)
      readings.push_back({peer.state == NodeState::kConnected, peer.report.load});
    std::vector<bool> unread;
    unread.reserve(lines_.size());
    for (const auto& line : lines_) unread.push_back(line && !line->news().trouble.empty());
    const auto moves = plan_.update(age_s_, readings, unread, controls_->settings->network.overload);
    for (const CameraMove& move : moves) {
      hand_over(move.camera);
      tell(std::format("camera {} moves to node {} from {}, {}", in_quotes(site_->cameras[move.camera].name),
                       in_quotes(peers_[move.to].name), in_quotes(peers_[move.from].name),
                       words_for(move.cause)));
    }
    return !moves.empty();
  }

  void tend(int camera) {
    CameraLine& line = *lines_[camera];
    const Peer& peer = peer_of(camera);
    line.set_node_lost(peer.silent_s >= kSilentWhenLostS);
    if (!context_ || is_real(camera)) return;
    if (!live_) {
      line.repeat_order();
      if (peer.silent_s >= kOfflinePatienceS)
        line.give_up(DutyState::kFault, std::format("has not answered for {:g} s", kOfflinePatienceS));
      return;
    }
    const std::optional<double> last_s = line.news().last_time_s;
    if (peer.silent_s >= kSilentWhenLostS && last_s &&
        context_->clock.now_s() > controls_->site->cameras[camera].clock.frame_time_s(*last_s)) {
      line.give_up(DutyState::kFault, "did not come back before its footage was over");
    }
  }

  void tell_of_link(const Peer& peer) {
    tell(std::format("node {} is connected, over {}", in_quotes(peer.name), transport_of(peer)));
  }

  void tell(std::string text) {
    if (context_) context_->events.add(EventKind::kNotice, std::move(text));
  }

  std::shared_ptr<Session> session_;
  std::shared_ptr<const Site> site_;
  std::uint64_t run_ = random_name();

  mutable std::mutex mutex_;
  std::shared_ptr<const ControlState> controls_;
  std::optional<FeedContext> context_;
  RunPhase phase_ = RunPhase::kOpening;
  bool live_ = false;
  int preview_side_px_ = 0;
  double age_s_ = 0;
  NodePlan plan_;
  std::vector<Peer> peers_;
  std::vector<std::shared_ptr<CameraLine>> lines_;  // null for the cameras of others; fixed once it listens
  std::vector<std::unique_ptr<Subscription>> subscriptions_;
  std::jthread ticker_;
};

}  // namespace

std::shared_ptr<NodeLink> make_hub(std::shared_ptr<Session> session, std::shared_ptr<const Site> site,
                                   const Settings& settings, const std::vector<std::string>& nodes) {
  return std::make_shared<Hub>(std::move(session), std::move(site), settings, nodes);
}

}  // namespace voxwatch
