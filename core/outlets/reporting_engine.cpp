#include "core/outlets/reporting_engine.h"

#include <algorithm>
#include <format>
#include <utility>

#include "core/engine/engine_wrapper.h"
#include "core/engine/event_log.h"
#include "core/outlets/metrics.h"
#include "core/outlets/outlet_set.h"
#include "core/outlets/test_alert.h"
#include "core/settings/alert_actions.h"

namespace voxwatch {
namespace {

constexpr double kPumpIntervalS = 0.02;
constexpr double kGraceOnceStoppedS = 3;

Report report_of(const Snapshot& snapshot, double steps_per_s) {
  const auto step = std::make_shared<StepReport>();
  step->time_s = snapshot.fusion.time_s;
  step->published = std::chrono::system_clock::now();
  step->cameras_watching =
      static_cast<int>(std::ranges::count_if(snapshot.cameras, [&](const CameraStatus& camera) {
        const bool gave_its_last = camera.state == CameraState::kEnded && camera.frames > 0 &&
                                   step->time_s - camera.last_frame_time_s < 0.999 / steps_per_s;
        return camera.state == CameraState::kWatching || gave_its_last;
      }));
  step->tracks = snapshot.fusion.tracks;
  return {.step = step};
}

class ReportingEngine final : public EngineWrapper {
 public:
  ReportingEngine(std::shared_ptr<const Site> site, const Settings& settings, EngineOptions options,
                  const std::vector<std::string>& notices)
      : site_name_(name_in_alerts(*site)),
        patience_(options.live ? std::stop_token() : impatience_.get_token()),
        outlets_(settings.outlets, teller()) {
    for (const std::string& notice : notices) events_.add({EventKind::kNotice, notice});
    options.on_step = [this, first = std::move(options.on_step)](const Snapshot& snapshot) {
      if (first) first(snapshot);
      if (metrics_) metrics_->add_step(snapshot);
      if (outlets_.takes_steps())
        outlets_.offer(report_of(snapshot, description().settings.system.target_fps), patience_);
    };
    inner_ = open_engine(std::move(site), settings, std::move(options));
    if (settings.outlets.prometheus.enabled) metrics_.emplace(*inner_, outlets_, teller());
  }

  ~ReportingEngine() override {
    stop();
    if (pump_.joinable()) pump_.join();
  }

  void start() override {
    std::call_once(started_, [this] {
      outlets_.start();
      if (metrics_) metrics_->keep_listening();
      inner_->start();
      pump_ = std::thread([this] { pump(); });
      const std::scoped_lock lock(mutex_);
      pumping_ = true;
    });
  }

  void stop() override {
    inner_->stop();
    impatience_.request_stop();
  }

  bool wait(double timeout_s) override {
    std::unique_lock lock(mutex_);
    if (pumping_)
      return closing_.wait_for(lock, Outlet::Seconds(std::min(timeout_s, 1e9)), [&] { return closed_; });
    lock.unlock();
    return inner_->wait(timeout_s);
  }

  // It must not wait for the pump: whoever has seen the run end must get its last events.
  std::vector<Event> take_events() override {
    fetch_events();
    return events_.take();
  }

 private:
  Engine& inner() const override { return *inner_; }

  Tell teller() {
    return [this](const std::string& text) { events_.add({EventKind::kNotice, text}); };
  }

  void fetch_events() {
    const std::scoped_lock lock(fetching_);
    for (Event& event : inner_->take_events()) {
      const bool leaves = event.alert || event.kind == EventKind::kFault;
      if (leaves && unsent_.size() < EventLog::kRoomForAlerts) unsent_.push_back(alert_report(event));
      if (event.alert && metrics_) metrics_->add_alert(*event.alert);
      events_.add(std::move(event));
    }
  }

  // A fault is no alert, but whoever hears of a lost camera must hear of a failed run.
  Report alert_report(const Event& event) const {
    const auto report = std::make_shared<AlertReport>();
    Alert& alert = report->alert;
    report->site = site_name_;
    report->rule = event.alert ? rule_name(event.alert->rule) : "fault";
    if (event.alert) {
      alert = *event.alert;
    } else {
      alert.level = AlertLevel::kCritical;
      alert.text = event.text;
      alert.time = std::chrono::system_clock::now();
      if (const auto step = newest()) alert.site_time_s = step->fusion.time_s;
    }
    if (alert.camera) report->camera = description().site->cameras.at(*alert.camera).name;
    return {.alert = report};
  }

  // Alerts leave even while nobody takes the events.
  void pump() {
    for (bool done = false; !done;) {
      done = inner_->wait(kPumpIntervalS);
      fetch_events();
      std::unique_lock lock(fetching_);
      const std::vector<Report> reports = std::exchange(unsent_, {});
      lock.unlock();
      for (const Report& report : reports) outlets_.offer(report, patience_);
      if (metrics_) metrics_->keep_listening();
    }
    close_outlets();
  }

  void close_outlets() {
    outlets_.close([this](const OutletPlan& outlet, double waited_s) {
      if (impatience_.stop_requested()) return waited_s < kGraceOnceStoppedS;
      return (outlet.local && patience_.stop_possible()) ||
             waited_s < description().settings.outlets.alerts.timeout_s;
    });
    for (const OutletStatus& outlet : outlets_.status()) {
      if (outlet.held_back + outlet.failed + outlet.dropped == 0) continue;
      events_.add({EventKind::kNotice,
                   std::format("{}: {} sent, {} held back by the rate limit, {} failed, {} dropped",
                               outlet.name, outlet.sent, outlet.held_back, outlet.failed, outlet.dropped)});
    }
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    closing_.notify_all();
  }

  std::string site_name_;
  std::stop_source impatience_;
  std::stop_token patience_;

  EventLog events_{EventLog::kRoomForAlerts};
  std::mutex fetching_;  // keeps the events in order
  std::vector<Report> unsent_;
  std::mutex mutex_;
  std::condition_variable closing_;
  bool pumping_ = false, closed_ = false;

  OutletSet outlets_;
  std::unique_ptr<Engine> inner_;
  std::optional<Metrics> metrics_;
  std::once_flag started_;
  std::thread pump_;
};

}  // namespace

std::unique_ptr<Engine> open_reporting_engine(std::shared_ptr<const Site> site, const Settings& settings,
                                              EngineOptions options,
                                              const std::vector<std::string>& notices) {
  const OutletSettings& outlets = settings.outlets;
  if (notices.empty() && actions_in(outlets.alerts.actions).empty() && !outlets.prometheus.enabled &&
      outlets.mqtt.broker.empty() && outlets.json_lines.empty()) {
    return open_engine(std::move(site), settings, std::move(options));
  }
  return std::make_unique<ReportingEngine>(std::move(site), settings, std::move(options), notices);
}

bool logs_to_standard_error(const OutletSettings& settings) {
  return std::ranges::any_of(actions_in(settings.alerts.actions), [](const AlertAction& action) {
    return action.type == ActionType::kLog && (action.file.empty() || action.file == "-");
  });
}

}  // namespace voxwatch
