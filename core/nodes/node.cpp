#include "core/nodes/node.h"

#include <algorithm>
#include <format>
#include <future>
#include <list>
#include <map>
#include <set>

#include "core/codecs/bytes.h"
#include "core/files/spelling.h"
#include "core/files/words.h"
#include "core/network/certificates.h"
#include "core/network/keys.h"
#include "core/network/random_name.h"
#include "core/nodes/node_camera.h"
#include "core/nodes/node_load.h"
#include "core/site/nodes.h"
#include "core/site/source_address.h"

namespace voxwatch {
namespace {

bool can_read(const SiteCamera& camera, const std::string& node) {
  return std::ranges::count(nodes_of(camera), node) > 0;
}

std::shared_ptr<Session> connect_as(const std::string& name, const NetworkSettings& settings) {
  if (!settings.certificate.empty()) {
    const std::string bearer = read_credentials(settings.certificate).name;
    if (bearer != certificate_name_of_node(name)) {
      throw InputError(Place{settings.certificate},
                       std::format("is the certificate of {}; this node needs {}.pem", in_quotes(bearer),
                                   certificate_name_of_node(name)));
    }
  }
  return connect_to_engine(settings);
}

class Node {
 public:
  Node(const Site& site, const Settings& settings, const std::string& name)
      : site_(site),
        settings_(settings),
        name_(name),
        session_(connect_as(name, settings.network)),
        workers_(open_backends(settings, false), settings, true, events_),
        placement_(settings),
        load_(workers_, thread_count(settings)),
        motion_(session_->outbox(key_from_node(name), Urgency::kMotionAndTracks)),
        pictures_(session_->outbox(key_from_node(name), Urgency::kPictures)) {
    subscription_ = session_->subscribe(
        key_to_node(name), {[this](std::string_view, const Message& message) { take(message); }});
  }

  void run(const std::stop_token& stop, const std::function<void(const std::string&)>& tell) {
    const Backend& backend = workers_.backend(0);
    tell(std::format("Back end: {} ({})", backend.name(), backend.detail()));
    tell("Waiting for the engine at " + settings_.network.endpoint);
    std::set<std::string> faults;  // each is told once, however often its camera is tried
    std::condition_variable_any never;
    std::unique_lock lock(mutex_);
    for (bool done = false; !done;) {
      watch_link();
      reopen_faulted();
      report();
      std::erase_if(retiring_, [](const std::future<void>& one) {
        return one.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
      });
      done = never.wait_for(lock, stop, std::chrono::duration<double>(kReportPeriodS), [&] {
        return stop.stop_requested();
      }) || has_finished();
      lock.unlock();
      for (const Event& event : events_.take()) {
        if (event.kind != EventKind::kFault || faults.insert(event.text).second) tell(event.text);
      }
      lock.lock();
    }
    if (has_finished() && !faults.empty()) throw InputError("a camera ended early, as told above");
  }

 private:
  void take(const Message& message) {
    const auto kind = static_cast<NodeMessage>(message.kind);
    if (kind == NodeMessage::kBeat) {
      const ClockReading now = read_clocks();
      const Beat beat = decode_beat(message.body);
      if (beat.process != process_) return;
      clock_.take(beat, now);
      if (++beats_ >= kSettledReports) heard_ = WallClock::now();
    } else if (kind == NodeMessage::kTerms) {
      Terms terms = decode_terms(message.body);
      const Settings settings = with_shared_knobs(settings_, terms.knobs);
      follow(std::make_shared<const Charter>(std::move(terms), settings));
    } else if (kind == NodeMessage::kOrder) {
      Order order = decode_order(message.body);
      const std::scoped_lock lock(mutex_);
      const auto camera = cameras_.find(order.camera);
      if (camera != cameras_.end() && order.run == charter_->terms.run)
        camera->second->take(std::move(order));
    } else {
      throw DamagedData();
    }
  }

  void follow(const std::shared_ptr<const Charter>& charter) {
    const Terms& terms = charter->terms;
    const std::scoped_lock lock(mutex_);
    const bool same_run = terms.run == charter_->terms.run;
    if (same_run && terms.revision <= charter_->terms.revision) return;
    // An engine that is closing is not the run that a new node was started for.
    const bool over = terms.phase >= RunPhase::kOver;
    if (over && !same_run) return;
    if (over)
      events_.add(EventKind::kNotice,
                  terms.phase == RunPhase::kOver ? "The run is over" : "The run was stopped");
    charter_ = charter;
    clock_.set_ptp(charter->settings.network.ptp);
    for (auto camera = cameras_.begin(); camera != cameras_.end();) {
      if (same_run && !over && std::ranges::count(terms.duties, camera->first, &Duty::camera) > 0) {
        (camera++)->second->follow(charter);
      } else {
        retire(std::move(camera->second));
        camera = cameras_.erase(camera);
      }
    }
    for (const Duty& duty : terms.duties) {
      if (over || cameras_.contains(duty.camera)) continue;
      events_.add(EventKind::kNotice, "Reading camera " + in_quotes(duty.name));
      open(duty);
    }
  }

  const SiteCamera* own_camera(const Duty& duty) const {
    const auto camera = find_named(site_.cameras, duty.name);
    return camera != site_.cameras.end() && can_read(*camera, name_) ? &*camera : nullptr;
  }

  void open(const Duty& duty) {
    const NodeContext context{process_, workers_, placement_, clock_,
                              events_,  *motion_, *pictures_, frames_behind_};
    cameras_[duty.camera] = std::make_unique<NodeCamera>(context, own_camera(duty), duty.camera, charter_);
  }

  // Closing a camera may take seconds.
  void retire(std::unique_ptr<NodeCamera> camera) {
    camera->stop();
    retiring_.push_back(
        std::async(std::launch::async, [gone = std::move(camera)]() mutable { gone.reset(); }));
  }

  // As when the GPU that decoded it has failed.
  void reopen_faulted() {
    constexpr auto kPause = std::chrono::seconds(3);
    if (WallClock::now() < reopened_ + kPause) return;
    reopened_ = WallClock::now();
    for (const Duty& duty : charter_->terms.duties) {
      const auto camera = cameras_.find(duty.camera);
      const SiteCamera* own = own_camera(duty);
      if (camera == cameras_.end() || own == nullptr || !is_live_source(own->source) ||
          camera->second->news().state <= DutyState::kOpen) {
        continue;
      }
      retire(std::move(camera->second));
      open(duty);
    }
  }

  void watch_link() {
    constexpr double kPuzzlingS = 10;
    const double silent_s = milliseconds_between(std::max(heard_.load(), began_), WallClock::now()) / 1000;
    const bool connected = heard_.load() > began_ && silent_s < kSilentWhenLostS;
    if (std::exchange(connected_, connected) != connected) {
      events_.add(EventKind::kNotice, connected ? "Connected, over " + session_->transport()
                                                : "The engine does not answer; it is being sought");
    }
    if (heard_.load() < began_ && silent_s >= kPuzzlingS && !std::exchange(advised_, true)) {
      events_.add(
          EventKind::kNotice,
          "No answer yet. The engine must be running, with the same endpoint and transport, a site that "
          "names this node, and a certificate from the same folder or none on both sides");
    }
    if (const std::int64_t refused = session_->refused(); refused > 10 * refusals_told_) {
      refusals_told_ = refused;
      events_.add(EventKind::kNotice,
                  std::format("Messages dropped as malformed, too large or of another version: {}", refused));
    }
  }

  void report() {
    Report report{process_, charter_->terms.run, charter_->terms.revision};
    clock_.describe_in(report);
    report.load = load_.sample(frames_behind_);
    report.backend = workers_.backend(workers_.refuge()).name();
    const std::string transport = session_->transport();
    report.protocol = transport.substr(transport.rfind(' ') + 1);
    for (const auto& [index, camera] : cameras_) report.duties.push_back(camera->news());
    report.clock = read_clocks();
    motion_->send(encode(report));
  }

  bool has_finished() const {
    return charter_->terms.phase == RunPhase::kOver &&
           std::ranges::none_of(site_.cameras, [&](const SiteCamera& camera) {
             return can_read(camera, name_) && is_live_source(camera.source);
           });
  }

  const Site& site_;
  const Settings& settings_;
  std::string name_;
  std::uint64_t process_ = random_name();
  std::shared_ptr<Session> session_;
  EventLog events_;
  Workers workers_;
  Placement placement_;
  NodeLoad load_;
  EngineClock clock_;
  std::unique_ptr<Outbox> motion_, pictures_;
  std::atomic<std::int64_t> frames_behind_ = 0;
  WallClock::time_point began_ = WallClock::now(), reopened_ = began_;
  std::atomic<WallClock::time_point> heard_;
  std::int64_t beats_ = 0;
  bool connected_ = false, advised_ = false;
  std::int64_t refusals_told_ = 0;

  std::mutex mutex_;
  std::shared_ptr<const Charter> charter_ = std::make_shared<const Charter>();
  std::map<int, std::unique_ptr<NodeCamera>> cameras_;
  std::list<std::future<void>> retiring_;
  std::unique_ptr<Subscription> subscription_;
};

}  // namespace

void require_node(const Site& site, const std::string& name) {
  std::vector<std::string> nodes = nodes_of(site);
  if (std::ranges::count(nodes, name) > 0) return;
  for (std::string& node : nodes) node = in_quotes(node);
  throw InputError(Place{site.file},
                   std::format("no camera names the node {}; {}", in_quotes(name),
                               nodes.empty() ? "add `node: NAME` to each camera that it should read"
                                             : "they name " + listed(nodes, "and")));
}

void run_node(const Site& site, const Settings& settings, const std::string& name,
              const std::stop_token& stop, const std::function<void(const std::string&)>& tell) {
  require_node(site, name);
  Node(site, settings, name).run(stop, tell);
}

}  // namespace voxwatch
