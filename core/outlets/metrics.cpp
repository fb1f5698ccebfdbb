#include "core/outlets/metrics.h"

#include <prometheus/exposer.h>
#include <prometheus/histogram.h>
#include <prometheus/metric_family.h>

#include <algorithm>
#include <array>
#include <map>

#include "core/control/regime.h"
#include "core/engine/network_status.h"
#include "core/settings/addresses.h"
#include "core/site/zone_check.h"

namespace voxwatch {
namespace {

using prometheus::MetricType;
using Labels = std::vector<prometheus::ClientMetric::Label>;

const std::vector<double> kBucketsS{0.001, 0.002, 0.005, 0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.2, 0.5, 1, 5};

// In the order of CameraState.
constexpr std::array kCameraStates{"waiting", "learning", "watching", "overflowed", "ended",
                                   "faulted", "shaken",   "frozen",   "lost",       "shed"};
// In the order of NodeState.
constexpr std::array kNodeStates{"awaited", "connected", "lost"};

class Page {
 public:
  void gauge_if_known(const char* name, const char* help, std::optional<double> value, double unit = 1,
                      const Labels& labels = {}) {
    if (value) gauge(name, help, *value * unit, labels);
  }
  void gauge(const char* name, const char* help, double value, const Labels& labels = {}) {
    add(name, help, MetricType::Gauge, labels).gauge.value = value;
  }
  void counter(const char* name, const char* help, std::int64_t value, const Labels& labels = {}) {
    add(name, help, MetricType::Counter, labels).counter.value = static_cast<double>(value);
  }
  void histogram(const char* name, const char* help, const prometheus::Histogram& values) {
    add(name, help, MetricType::Histogram, {}) = values.Collect();
  }
  std::vector<prometheus::MetricFamily> take() { return std::move(families_); }

 private:
  prometheus::ClientMetric& add(const char* name, const char* help, MetricType type, const Labels& labels) {
    const std::string full_name = std::string("voxwatch_") + name;
    auto family = std::ranges::find(families_, full_name, &prometheus::MetricFamily::name);
    if (family == families_.end()) family = families_.insert(family, {full_name, help, type});
    family->metric.emplace_back().label = labels;
    return family->metric.back();
  }

  std::vector<prometheus::MetricFamily> families_;
};

void add_camera(const std::string& name, const CameraStatus& camera, Page& page) {
  page.counter("camera_frames_total", "Frames that reached a step", camera.frames, {{"camera", name}});
  for (std::size_t state = 0; state < kCameraStates.size(); ++state) {
    page.gauge("camera_state", "1 for the state that the camera is in",
               state == static_cast<std::size_t>(camera.state) ? 1 : 0,
               {{"camera", name}, {"state", kCameraStates[state]}});
  }
  const Drops& drops = camera.drops;
  for (const auto& [stage, frames] : {std::pair{"source", drops.source},
                                      {"queue", drops.queue},
                                      {"late", drops.late},
                                      {"shed", drops.shed}}) {
    page.counter("camera_dropped_frames_total", "Frames left out, by the stage that did so", frames,
                 {{"camera", name}, {"stage", stage}});
  }
}

void add_load(const SystemLoad& load, Page& page) {
  page.gauge_if_known("cpu_load_ratio", "Of the cores that the process may use", load.cpu_percent, 0.01);
  page.gauge_if_known("resident_memory_bytes", "Of this process", load.process_bytes);
  page.gauge_if_known("gpu_load_ratio", "The share of time in which any kernel ran", load.gpu_percent, 0.01);
  page.gauge_if_known("gpu_memory_used_bytes", "By all programs", load.gpu_used_bytes);
  page.gauge_if_known("gpu_memory_bytes", "All that the GPU has", load.gpu_total_bytes);
  page.gauge_if_known("gpu_temperature_celsius", "Of the GPU in use", load.gpu_celsius);
  page.gauge_if_known("gpu_power_watts", "Of the GPU in use", load.gpu_watts);
}

void add_regime(const Regime& regime, const Site& site, Page& page) {
  page.gauge("scale_ratio", "At which pictures are judged; the mean of the cameras", regime.scale);
  page.gauge("drop_ratio", "The share of frames that is dropped to hold the latency", regime.drop_rate);
  page.gauge("shed_cameras", "Left out, as there is too much work",
             static_cast<double>(std::ranges::count(regime.cameras, true, &CameraRegime::shed)));
  page.counter("control_decisions_total", "Of adaptive control",
               regime.decisions.empty() ? 0 : static_cast<std::int64_t>(regime.decisions.back().number));
  std::vector<int> cameras(regime.workers.size());
  for (std::size_t i = 0; i < regime.cameras.size(); ++i) {
    const CameraRegime& camera = regime.cameras[i];
    page.gauge("camera_scale_ratio", "At which its pictures are judged", 1.0 / camera.coarseness,
               {{"camera", site.cameras[i].name}});
    if (!camera.shed && site.cameras[i].node.empty()) ++cameras[camera.worker];
  }
  for (std::size_t i = 0; i < regime.workers.size(); ++i) {
    const WorkerRegime& worker = regime.workers[i];
    const Labels labels{{"worker", worker.name}};
    page.gauge("worker_up", "0 once it has failed", worker.failed ? 0 : 1, labels);
    page.gauge("worker_load_ratio", "The share of time in which it has frames to judge", worker.load, labels);
    page.gauge("worker_cameras", "Whose frames it judges", cameras[i], labels);
    page.gauge_if_known("worker_streams", "Of a GPU", worker.streams, 1, labels);
  }
}

void add_network(const NetworkStatus& network, Page& page) {
  page.gauge("consoles", "Attached from other processes", network.consoles);
  page.counter("refused_messages_total", "Malformed, too large or of an unknown version", network.refused);
  for (const NodeStatus& node : network.nodes) {
    for (std::size_t state = 0; state < kNodeStates.size(); ++state) {
      page.gauge("node_state", "1 for the state that the node is in",
                 state == static_cast<std::size_t>(node.state) ? 1 : 0,
                 {{"node", node.name}, {"state", kNodeStates[state]}});
    }
    const Labels labels{{"node", node.name}};
    page.gauge("node_cameras", "That it reads now", static_cast<double>(node.cameras.size()), labels);
    page.gauge("node_loss_ratio", "Of its messages, over the last seconds", node.loss, labels);
    page.gauge("node_bytes_per_second", "That it sends", node.bytes_per_s, labels);
    page.gauge_if_known("node_load_ratio", "As it reports it", node.load, 1, labels);
    page.gauge_if_known("node_delay_seconds", "Of its link, one way", node.delay_ms, 0.001, labels);
    page.gauge_if_known("node_clock_offset_seconds", "How far its clock is ahead", node.clock_offset_s, 1,
                        labels);
  }
}

void add_outlet(const OutletStatus& outlet, Page& page) {
  page.gauge("outlet_up", "0 while its last try has failed", outlet.trouble.empty() ? 1 : 0,
             {{"outlet", outlet.name}});
  for (const auto& [outcome, reports] : {std::pair{"sent", outlet.sent},
                                         {"held_back", outlet.held_back},
                                         {"failed", outlet.failed},
                                         {"dropped", outlet.dropped}}) {
    page.counter("deliveries_total", "Alerts and steps, by what became of them", reports,
                 {{"outlet", outlet.name}, {"outcome", outcome}});
  }
}

}  // namespace

class Metrics::Figures final : public prometheus::Collectable {
 public:
  Figures(const Engine& engine, const OutletSet& outlets) : engine_(engine), outlets_(outlets) {}

  void add_step(const StepTiming& timing) {
    latency_.Observe(timing.latency_ms / 1000);
    motion_.Observe(timing.motion_ms / 1000);
    fusion_.Observe(timing.fusion_ms / 1000);
  }

  void add_alert(const Alert& alert) {
    const std::scoped_lock lock(mutex_);
    open_[alert.id] = {alert.rule, alert.level};
    if (!alert.open) open_.erase(alert.id);
  }

  std::vector<prometheus::MetricFamily> Collect() const override {
    Page page;
    const EngineDescription& run = engine_.description();
    const std::shared_ptr<const Snapshot> newest = engine_.newest();
    page.gauge("target_steps_per_second", "system.target_fps", run.settings.system.target_fps);
    page.counter("steps_total", "Steps published", newest ? newest->step + 1 : 0);
    page.histogram("latency_seconds", "From a step's last frame to its tracks", latency_);
    page.histogram("motion_seconds", "The slowest frame of each step", motion_);
    page.histogram("fusion_seconds", "Carving, objects and tracks", fusion_);
    if (newest) {
      page.gauge("site_time_seconds", "Of the newest step", newest->fusion.time_s);
      page.gauge("tracks", "Confirmed, in the newest step",
                 static_cast<double>(newest->fusion.tracks.size()));
    }
    for (std::size_t i = 0; i < run.site->cameras.size(); ++i)
      add_camera(run.site->cameras[i].name, newest ? newest->cameras[i] : CameraStatus{}, page);
    if (newest && newest->regime) add_regime(*newest->regime, *run.site, page);
    if (const auto network = engine_.network()) add_network(*network, page);
    add_open_alerts(page);
    add_load(engine_.load(), page);
    for (const OutletStatus& outlet : outlets_.status()) add_outlet(outlet, page);
    return page.take();
  }

 private:
  using Kind = std::pair<AlertRule, AlertLevel>;

  void add_open_alerts(Page& page) const {
    std::map<Kind, int> counts;
    for (int rule = 0; rule <= static_cast<int>(AlertRule::kWorkerFailed); ++rule) {
      for (const AlertLevel level : {AlertLevel::kWarning, AlertLevel::kCritical})
        counts[{static_cast<AlertRule>(rule), level}] = 0;
    }
    const std::scoped_lock lock(mutex_);
    for (const auto& [id, kind] : open_) ++counts[kind];
    for (const auto& [kind, count] : counts) {
      page.gauge("open_alerts", "Alerts whose cause is still there", count,
                 {{"rule", rule_name(kind.first)}, {"level", word_for(kind.second)}});
    }
  }

  const Engine& engine_;
  const OutletSet& outlets_;
  prometheus::Histogram latency_{kBucketsS}, motion_{kBucketsS}, fusion_{kBucketsS};
  mutable std::mutex mutex_;
  std::map<std::uint64_t, Kind> open_;
};

Metrics::Metrics(const Engine& engine, const OutletSet& outlets, Tell tell)
    : address_(engine.description().settings.outlets.prometheus.listen),
      tell_(std::move(tell)),
      figures_(std::make_shared<Figures>(engine, outlets)) {}

Metrics::~Metrics() = default;

void Metrics::add_step(const Snapshot& snapshot) {
  figures_->add_step(snapshot.timing);
}

void Metrics::add_alert(const Alert& alert) {
  figures_->add_alert(alert);
}

void Metrics::keep_listening() {
  const auto now = std::chrono::steady_clock::now();
  if (server_ || (refused_ && now - *refused_ < std::chrono::seconds(1))) return;
  try {
    server_ = std::make_unique<prometheus::Exposer>(std::vector<std::string>{
        "listening_ports", address_, "num_threads", "2", "request_timeout_ms", "2000"});
  } catch (const std::runtime_error&) {
    if (!refused_)
      tell_("metrics cannot be served at " + address_ + " while it is taken, or is not this machine's");
    refused_ = now;
    return;
  }
  server_->RegisterCollectable(figures_);
  Address address = parse_address(address_).value();
  if (!refused_ && address.port != 0) return;
  address.port = server_->GetListeningPorts().at(0);
  tell_("metrics are served at http://" + address.origin() + "/metrics");
}

}  // namespace voxwatch
