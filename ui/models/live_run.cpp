#include "ui/models/live_run.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/settings/knobs.h"

namespace voxwatch::ui {

LiveRun::LiveRun(EngineDescription description) : description_(std::move(description)) {
  for (const SiteCamera& camera : description_.site->cameras) cameras_.push_back(camera.calibrated());
  rates_.resize(cameras_.size());
  snapshot_ =
      std::make_shared<const Snapshot>(Snapshot{.fusion = {.time_s = description_.first_time_s},
                                                .cameras = std::vector<CameraStatus>(cameras_.size())});
}

void LiveRun::observe(std::shared_ptr<const Snapshot> snapshot, double now_s) {
  // The engine's clock runs on through a pause, so a snapshot from before it is no start for a rate.
  if (take(std::move(snapshot)) && std::exchange(rested_, false)) clear_rates();
  if (!has_stepped_) return;
  running_s_ += now_s - last_observed_s_.value_or(now_s);
  last_observed_s_ = now_s;

  const double published_s = snapshot_->timing.wall_s;
  steps_.add(snapshot_->step, published_s, now_s);
  for (std::size_t i = 0; i < rates_.size(); ++i) {
    rates_[i].frames.add(snapshot_->cameras[i].frames, published_s, now_s);
    rates_[i].drops.add(snapshot_->cameras[i].dropped, published_s, now_s);
  }
  worst_latency_ms_ = std::max(worst_latency_ms_, snapshot_->timing.latency_ms);
  if (running_s_ >= next_sample_s_) sample_performance();
}

void LiveRun::rest(std::shared_ptr<const Snapshot> snapshot) {
  take(std::move(snapshot));
  last_observed_s_.reset();
  rested_ = true;
  clear_rates();
}

void LiveRun::retune(const Settings& settings) {
  description_.settings = with_live_knobs(description_.settings, settings);
  next_sample_s_ = std::min(next_sample_s_, running_s_ + 1 / settings.monitoring.update_rate_hz);
}

void LiveRun::clear_rates() {
  steps_.clear();
  std::ranges::fill(rates_, CameraRates{});
}

bool LiveRun::take(std::shared_ptr<const Snapshot> snapshot) {
  if (!snapshot || snapshot == snapshot_) return false;
  snapshot_ = std::move(snapshot);
  has_stepped_ = true;
  trails_.add(snapshot_->fusion);
  return true;
}

void LiveRun::sample_performance() {
  const auto steps_per_s = steps_.per_s();
  if (!steps_per_s) return;
  const MonitoringSettings& monitoring = description_.settings.monitoring;
  history_.push_back({running_s_, *steps_per_s, std::exchange(worst_latency_ms_, 0)});
  while (std::ssize(history_) > monitoring.history_size) history_.pop_front();
  next_sample_s_ = (std::floor(running_s_ * monitoring.update_rate_hz) + 1) / monitoring.update_rate_hz;
}

}  // namespace voxwatch::ui
