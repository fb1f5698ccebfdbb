#include "ui/models/live_run.h"

#include <algorithm>
#include <utility>

#include "core/settings/knobs.h"
#include "ui/models/moment.h"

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

  const double published_s = snapshot_->timing.wall_s;
  for (std::size_t i = 0; i < rates_.size(); ++i) {
    rates_[i].frames.add(snapshot_->cameras[i].frames, published_s, now_s);
    rates_[i].drops.add(snapshot_->cameras[i].dropped, published_s, now_s);
  }
}

void LiveRun::rest(std::shared_ptr<const Snapshot> snapshot) {
  take(std::move(snapshot));
  rested_ = true;
  clear_rates();
}

void LiveRun::retune(const Settings& settings) {
  description_.settings = with_live_knobs(description_.settings, settings);
}

void LiveRun::revise(const Site& site) {
  for (std::size_t i = 0; i < std::min(cameras_.size(), site.cameras.size()); ++i) {
    if (!site.cameras[i].moves()) cameras_[i] = site.cameras[i].calibrated();
  }
}

void LiveRun::show_stored(std::shared_ptr<const Moment> moment) {
  // A camera may have been corrected on the way.
  for (std::size_t i = 0; (!moment_ || moment_->site != moment->site) && i < cameras_.size(); ++i)
    cameras_[i] = moment->site->cameras[i].calibrated();
  moment_ = std::move(moment);
  take(moment_->snapshot);
  trails_ = moment_->trails;
  clear_rates();
  for (std::size_t i = 0; i < moment_->earlier_cameras.size(); ++i) {
    const auto count = [&](const CameraStatus& status, double time_s) {
      rates_[i].frames.add(status.frames, time_s, time_s);
      rates_[i].drops.add(status.dropped, time_s, time_s);
    };
    count(moment_->earlier_cameras[i], moment_->earlier_s);
    count(snapshot_->cameras[i], moment_->step.time_s);
  }
}

void LiveRun::clear_rates() {
  std::ranges::fill(rates_, CameraRates{});
}

bool LiveRun::take(std::shared_ptr<const Snapshot> snapshot) {
  if (!snapshot || snapshot == snapshot_) return false;
  snapshot_ = std::move(snapshot);
  has_stepped_ = true;
  trails_.add(snapshot_->fusion);
  for (std::size_t i = 0; i < cameras_.size(); ++i) {
    const SiteCamera& camera = description_.site->cameras[i];
    if (!camera.moves()) continue;
    cameras_[i] =
        camera.calibrated_at((snapshot_->fusion.time_s - camera.clock.frame_time_s(0)) / camera.clock.rate);
  }
  return true;
}

}  // namespace voxwatch::ui
