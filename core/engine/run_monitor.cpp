#include "core/engine/run_monitor.h"

#include <algorithm>
#include <format>
#include <utility>

#include "core/engine/run_tap.h"
#include "core/monitoring/cpu_probe.h"
#include "core/monitoring/gpu_probe.h"
#include "core/site/zone_check.h"

namespace voxwatch {
namespace {

constexpr std::chrono::milliseconds kWatchInterval{100};
constexpr std::size_t kMostReports = 20'000;  // that nobody has taken

CameraNoise noise_of(const CameraStatus& camera, const FusionResult& step) {
  if (camera.state == CameraState::kOverflowed) return {.overflowed = true};
  if (camera.state == CameraState::kShaken) return {.shaken = true};
  if (camera.state == CameraState::kFrozen) return {.frozen = true};
  if (camera.state != CameraState::kWatching) return {};
  // A search for faint objects lists plain noise on purpose.
  constexpr float kBeyondNoiseSigmas = 6;
  const auto blobs = std::ranges::count_if(camera.motion->blobs, [&](const Blob& blob) {
    return !step.faint || blob.sigmas >= kBeyondNoiseSigmas;
  });
  return {.stray_blobs = static_cast<int>(blobs - std::ssize(step.tracks))};
}

}  // namespace

RunMonitor::RunMonitor(const EngineDescription& description, const Controls& controls, bool live,
                       std::vector<std::unique_ptr<FrameSource>>& sources)
    : description_(description), controls_(controls), live_(live) {
  for (std::unique_ptr<FrameSource>& source : sources) {
    auto watched = std::make_unique<WatchedSource>(std::move(source));
    sources_.push_back(watched.get());
    source = std::move(watched);
  }
  reset_rules();
}

void RunMonitor::set_running(bool running) {
  const std::scoped_lock lock(mutex_);
  if (running == resumed_.has_value()) return;
  const WallClock::time_point now = WallClock::now();
  ran_before_s_ = running_s(now);
  resumed_ = running ? std::optional(now) : std::nullopt;
}

void RunMonitor::add_step(std::shared_ptr<const Snapshot> snapshot) {
  const std::scoped_lock lock(mutex_);
  const auto controls = controls_.state();
  const AlertSettings& settings = controls->settings->alerts;
  newest_.swap(snapshot);
  for (std::size_t i = 0; i < newest_->cameras.size(); ++i) {
    if (newest_->cameras[i].state == CameraState::kShed) last_shed_[i] = WallClock::now();
  }
  if (enabled(settings)) {
    const FusionResult& step = newest_->fusion;
    if (live_) pace_.add_step(running_s(WallClock::now()), newest_->timing.latency_ms);
    std::vector<std::shared_ptr<const MotionPacket>> packets(cameras_.size());
    std::ranges::transform(newest_->cameras, packets.begin(), &CameraStatus::motion);
    drift_.judge(step, packets, *controls->site, *controls->settings, book_);
    if (newest_->regime) regime_.judge(*newest_->regime, step.time_s, settings.hold_s, book_);
    zones_.judge(step, controls->site->zones, settings.hold_s, book_);
    for (std::size_t i = 0; i < cameras_.size(); ++i)
      cameras_[i].judge_noise(noise_of(newest_->cameras[i], step), step.time_s, settings, book_);
  }
  publish();
}

void RunMonitor::attach(std::shared_ptr<RunTap> tap) {
  const std::scoped_lock lock(mutex_);
  tap_ = std::move(tap);
  if (!tap_) return;
  for (const auto& [id, alert] : open_) tap_->take_alert(alert);
}

void RunMonitor::watch() {
  CpuProbe cpu;
  std::optional<GpuProbe> gpu;
  const bool sampling = description_.settings.monitoring.enabled;
  if (sampling && description_.backend == "cuda") gpu.emplace(description_.settings.gpu.device_id);
  while (true) {
    SystemLoad load;  // read with no lock, as the driver may take its time
    if (sampling) cpu.read_into(load);
    if (gpu) gpu->read_into(load);

    std::unique_lock lock(mutex_);
    if (stopped_) return;
    const auto controls = controls_.state();
    load_ = load;
    if (enabled(controls->settings->alerts) && resumed_) judge_by_clock(*controls->settings);
    publish();
    if (stopping_.wait_for(lock, kWatchInterval, [&] { return stopped_; })) return;
  }
}

void RunMonitor::stop() {
  for (WatchedSource* source : sources_) source->interrupt_inner();
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  load_ = {};  // a last sample must not pass for the present
  stopping_.notify_all();
}

SystemLoad RunMonitor::load() const {
  const std::scoped_lock lock(mutex_);
  return load_;
}

void RunMonitor::take_events_into(std::vector<Event>& events) {
  std::unique_lock lock(mutex_);
  const std::deque<Alert> reports = std::exchange(reports_, {});
  const std::size_t left_out = std::exchange(left_out_, 0);
  lock.unlock();
  if (left_out > 0)
    events.push_back(
        {EventKind::kNotice, std::format("{} earlier reports of alerts were left out", left_out)});
  for (const Alert& alert : reports) {
    const std::string text = std::format("alert at {:.2f} s, {}: {}", alert.site_time_s,
                                         alert.open ? word_for(alert.level) : "cleared", alert.text);
    events.push_back({EventKind::kAlert, text, alert});
  }
}

void RunMonitor::reset_rules() {
  zones_ = {};
  drift_ = {};
  regime_ = {};
  pace_ = PaceRules(running_s(WallClock::now()));
  cameras_.clear();
  for (const SiteCamera& camera : description_.site->cameras)
    cameras_.emplace_back(static_cast<int>(cameras_.size()), camera.name);
}

// Rules that are switched on again start afresh.
bool RunMonitor::enabled(const AlertSettings& settings) {
  if (std::exchange(enabled_, settings.enabled) != settings.enabled) {
    book_.close_all("Alerts were switched off");
    reset_rules();
  }
  return enabled_;
}

void RunMonitor::judge_by_clock(const Settings& settings) {
  const WallClock::time_point now = WallClock::now();
  pace_.judge(running_s(now), load_.gpu_percent, settings, book_);
  for (std::size_t i = 0; i < cameras_.size(); ++i)
    cameras_[i].judge_contact(contact_with(i, now), running_s(now), settings.alerts, book_);
}

CameraContact RunMonitor::contact_with(std::size_t camera, WallClock::time_point now) const {
  const SourceInfo& source = sources_[camera]->info();
  const Link link = sources_[camera]->link();
  const double resumed_s = milliseconds_between(*resumed_, now) / 1000;
  CameraContact contact{
      .faulted = link.unfit,
      .silent_s = std::min(sources_[camera]->waiting_s(now), resumed_s),
      .frame_period_s = source.fps > 0 ? description_.site->cameras[camera].clock.rate / source.fps : 0,
      .cause = link.trouble};
  if (!newest_) return contact;
  const CameraStatus& status = newest_->cameras[camera];
  contact.missed = status.state == CameraState::kLost;
  if (!source.live) contact.faulted = status.state == CameraState::kFaulted;
  // A gap in the footage. A table has no rows while nothing flies, and a file may start late or end early.
  if (source.format && status.state != CameraState::kWaiting && status.state != CameraState::kEnded &&
      status.state != CameraState::kShed) {
    const double gap_s =
        site_time_s() - (status.frames > 0 ? status.last_frame_time_s : description_.first_time_s);
    // A camera's time runs on through a pause.
    contact.silent_s = std::max(contact.silent_s, source.live ? std::min(gap_s, resumed_s) : gap_s);
  }
  if (const auto shed = last_shed_.find(camera); shed != last_shed_.end())
    contact.silent_s = std::min(contact.silent_s, milliseconds_between(shed->second, now) / 1000);
  return contact;
}

double RunMonitor::running_s(WallClock::time_point now) const {
  return ran_before_s_ + (resumed_ ? milliseconds_between(*resumed_, now) / 1000 : 0);
}

double RunMonitor::site_time_s() const {
  return newest_ ? newest_->fusion.time_s : description_.first_time_s;
}

void RunMonitor::publish() {
  const std::optional<TapTrouble> trouble = tap_ ? tap_->trouble() : std::nullopt;
  book_.set({.rule = AlertRule::kRecording}, trouble ? std::optional(trouble->level) : std::nullopt,
            [&] { return trouble ? trouble->text : "The recording's trouble is over"; });
  for (Alert& alert : book_.take_reports()) {
    alert.site_time_s = site_time_s();
    alert.time = std::chrono::system_clock::now();
    if (tap_) tap_->take_alert(alert);
    open_[alert.id] = alert;
    if (!alert.open) open_.erase(alert.id);
    reports_.push_back(std::move(alert));
  }
  for (; reports_.size() > kMostReports; reports_.pop_front()) ++left_out_;
}

}  // namespace voxwatch
