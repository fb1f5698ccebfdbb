#include "core/monitoring/drift_rule.h"

#include <algorithm>
#include <format>
#include <numbers>
#include <utility>

#include "core/files/words.h"
#include "core/geometry/rotation.h"

namespace voxwatch {
namespace {

constexpr double kSampleS = 0.09;
constexpr double kVerdictS = 1;
constexpr double kWindowS = 3;
constexpr double kMemoryS = 8;
constexpr std::size_t kTracksInSample = 6;
constexpr int kLeastMatches = 15;
constexpr double kLeastMatchedShare = 0.35;
constexpr int kVerdictsInRow = 3;  // so that the window lies wholly after the bump
// One or two objects sample only their own paths, along which a lens's flaws come and go.
constexpr int kManyMatches = 80;
constexpr int kVerdictsInRowForFew = 7;
// But a camera that has been calm until now has no such flaws.
constexpr int kVerdictsInRowIfSudden = 5;
constexpr int kLeastCalmVerdicts = 2;
constexpr std::size_t kMostWaiting = 10;
constexpr double kWandersOff = 3;
constexpr double kScattersOffIfSudden = 2.5;
constexpr double kSteadyShare = 0.25;  // by which the fits of one bump may differ
constexpr double kLeastOffPx = 1;
constexpr double kScattersOff = 4;

std::span<const DriftSample> since(std::span<const DriftSample> samples, double time_s) {
  return {std::ranges::lower_bound(samples, time_s, {}, &DriftSample::time_s), samples.end()};
}

AlertCause cause_for(int camera) {
  return {.rule = AlertRule::kCameraMoved, .camera = camera};
}

std::string words_for(const SiteCamera& camera, const Drift& drift, double off_px) {
  const std::string name = in_quotes(camera.name);
  if (drift.slip_s != 0) {
    return std::format("The clock of camera {} has slipped by {:+.0f} ms, so its rays miss by {:.1f} px",
                       name, 1000 * drift.slip_s, off_px);
  }
  return std::format("Camera {} has turned by {:.2f} degrees, so its rays miss by {:.1f} px", name,
                     norm(drift.turn_rad) * 180 / std::numbers::pi, off_px);
}

}  // namespace

void DriftRule::judge(const FusionResult& step, std::span<const std::shared_ptr<const MotionPacket>> packets,
                      const Site& site, const Settings& settings, AlertBook& book) {
  if (settings.objects.model != ObjectModel::kPoint || std::ranges::any_of(site.cameras, &SiteCamera::moves))
    return;
  if (std::exchange(revision_, site.revision) != site.revision) follow(site, settings, book);
  if (!sampled_s_ || step.time_s >= *sampled_s_ + kSampleS) {
    sampled_s_ = step.time_s;
    take_samples(step, packets, settings.carving.tolerance_px);
  }
  if (judged_s_ && step.time_s < *judged_s_ + kVerdictS) return;
  judged_s_ = step.time_s;
  for (Watched& camera : cameras_)
    std::erase_if(camera.samples, [&](const DriftSample& s) { return s.time_s < step.time_s - kMemoryS; });
  give_verdicts(site, step.time_s, settings.carving.tolerance_px, book);
}

void DriftRule::follow(const Site& site, const Settings& settings, AlertBook& book) {
  cameras_.resize(site.cameras.size());
  witnesses_.clear();
  bool changed = false;
  for (int i = 0; i < std::ssize(cameras_); ++i) {
    const SiteCamera& camera = site.cameras[i];
    const Mat3 rotation = witnesses_.emplace_back(camera, settings.carving).camera().pose().camera_from_world;
    if (cameras_[i].camera_from_world == rotation && cameras_[i].clock == camera.clock) continue;
    cameras_[i] = {rotation, camera.clock};
    changed = true;
    book.set(cause_for(i), std::nullopt,
             [&] { return "Camera " + in_quotes(camera.name) + " has been corrected"; });
  }
  if (!changed) return;
  for (Watched& camera : cameras_) camera = {camera.camera_from_world, camera.clock};
}

void DriftRule::take_samples(const FusionResult& step,
                             std::span<const std::shared_ptr<const MotionPacket>> packets,
                             double tolerance_px) {
  if (step.tracks.empty()) return;
  for (std::size_t i = 0; i < witnesses_.size(); ++i) {
    Witness& witness = witnesses_[i];
    witness.begin_round(step.time_s);
    const bool recent =
        packets[i] && step.time_s - cameras_[i].clock.frame_time_s(packets[i]->source_time_s) < kSampleS;
    if (recent) {
      witness.take(packets[i]);
    } else {
      witness.frames().clear();
    }
  }
  for (std::size_t n = 0; n < std::min(kTracksInSample, step.tracks.size()); ++n) {
    const TrackPoint& track = step.tracks[next_track_++ % step.tracks.size()];
    if (!track.measured) continue;
    auto samples = drift_samples(track, step.time_s, witnesses_, tolerance_px);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      if (auto& sample = samples[i]) cameras_[i].samples.push_back(std::move(*sample));
    }
  }
}

std::optional<DriftRule::Verdict> DriftRule::verdict_on(Watched& camera, double time_s, double tolerance_px) {
  const std::span<const DriftSample> samples = since(camera.samples, time_s - kWindowS);
  const DriftFit fit = fit_drift(samples, tolerance_px);
  if (fit.matched < std::max<double>(kLeastMatches, kLeastMatchedShare * std::ssize(samples)))
    return std::nullopt;
  const double off_px = apart_px(fit.drift, {}, samples);
  // In a small part of the picture, a leaf beside the object or a flaw of the lens would look the same.
  if (off_px > kLeastOffPx && fit.spread_px < 3 * off_px) return std::nullopt;
  if (!camera.usual && off_px <= tolerance_px) camera.usual = fit;
  double excess = off_px / std::max(tolerance_px, kScattersOff * fit.scatter_px);
  if (camera.usual) {
    const double changed_px = std::min(off_px, apart_px(fit.drift, camera.usual->drift, samples));
    const double scatter_px = std::max(fit.scatter_px, camera.usual->scatter_px);
    excess = std::max(excess, changed_px / std::max(kLeastOffPx, kScattersOff * scatter_px));
  }
  const double surprise = camera.calm_verdicts < kLeastCalmVerdicts
                              ? 0
                              : off_px / std::max({kLeastOffPx, kScattersOffIfSudden * fit.scatter_px,
                                                   kWandersOff * camera.wander_px});
  return Verdict{fit, off_px, std::max(excess, surprise), surprise > 1};
}

void DriftRule::count(Watched& camera, const Verdict& verdict, bool is_bad, double time_s) {
  camera.bad_verdicts = is_bad ? camera.bad_verdicts + 1 : 0;
  camera.good_verdicts = verdict.excess < 0.5 ? camera.good_verdicts + 1 : 0;
  const Drift& drift = verdict.fit.drift;
  // Until an object turns, a slip passes for a turn; the later fit then explains the first window as well.
  const auto agree_in_window = [&](double until_s) {
    std::span<const DriftSample> window = since(camera.samples, until_s - kWindowS);
    window = window.first(window.size() - since(window, until_s).size());
    return !window.empty() && apart_px(drift, camera.first_bad, window) <= kSteadyShare * verdict.off_px;
  };
  if (camera.bad_verdicts == 1 || !(agree_in_window(time_s) || agree_in_window(camera.bad_since_s))) {
    camera.first_bad = drift;
    camera.bad_since_s = time_s;
    camera.bad_verdicts = std::min(camera.bad_verdicts, 1);
  }
  // Windows that straddle a bump are neither calm nor bad, so the last two wait.
  camera.recent_px.push_back(verdict.off_px);
  if (is_bad && camera.recent_px.size() > kMostWaiting) camera.recent_px.pop_back();
  while (!is_bad && camera.recent_px.size() > 2) {
    camera.wander_px = std::max(camera.wander_px, camera.recent_px.front());
    camera.recent_px.pop_front();
    ++camera.calm_verdicts;
  }
}

// One camera's error shows in the others' residuals too, so only the worst is blamed.
void DriftRule::give_verdicts(const Site& site, double time_s, double tolerance_px, AlertBook& book) {
  std::vector<std::optional<Verdict>> verdicts;
  double worst = 0;
  for (Watched& camera : cameras_) {
    if (const auto& verdict = verdicts.emplace_back(verdict_on(camera, time_s, tolerance_px)))
      worst = std::max(worst, verdict->excess);
  }
  for (int i = 0; i < std::ssize(cameras_); ++i) {
    const std::optional<Verdict>& verdict = verdicts[i];
    if (!verdict) continue;
    Watched& camera = cameras_[i];
    const bool on_its_own = verdict->excess == worst || verdict->off_px > 2 * tolerance_px;
    count(camera, *verdict, verdict->excess > 1 && on_its_own, time_s);
    const int needed = verdict->fit.matched >= kManyMatches ? kVerdictsInRow
                       : verdict->sudden                    ? kVerdictsInRowIfSudden
                                                            : kVerdictsInRowForFew;
    if (camera.bad_verdicts >= needed) {
      // The longer that one object has been followed, the better its path tells a turn from a slip.
      const Drift drift =
          fit_drift(since(camera.samples, std::min(time_s - kWindowS, camera.bad_since_s - kVerdictS)),
                    tolerance_px)
              .drift;
      const CameraCorrection correction{camera.camera_from_world * rotation_about(drift.turn_rad),
                                        camera.clock.offset_s + drift.slip_s};
      book.set(
          cause_for(i), AlertLevel::kWarning,
          [&] { return words_for(site.cameras[i], drift, verdict->off_px); }, correction);
    } else if (camera.good_verdicts >= kVerdictsInRow) {
      book.set(cause_for(i), std::nullopt,
               [&] { return "Camera " + in_quotes(site.cameras[i].name) + " agrees with the others again"; });
    }
  }
}

}  // namespace voxwatch
