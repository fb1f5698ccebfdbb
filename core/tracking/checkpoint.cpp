// What each part of fusion carries from one step to the next. AimRefiner's list stands with its hidden state.
#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "core/tracking/fusion.h"
#include "core/tracking/state_archive.h"

namespace voxwatch {
namespace {

// Raise it when a list, or the meaning of a member, changes.
constexpr std::uint64_t kLayout = 1;
constexpr double kLatestS = 1e17;  // beyond the last frame of the fastest clock

// Each is made of doubles alone. A checksum shows damage, but not a state that was unsound when it was
// stored.
template <class... Values>
bool are_moderate(const Values&... values) {
  constexpr std::size_t kDoubleBytes = sizeof(double);
  constexpr double kLargest = 1e30;
  const auto is_moderate = [](double number) { return std::abs(number) <= kLargest; };
  return (std::ranges::all_of(std::bit_cast<std::array<double, sizeof(Values) / kDoubleBytes>>(values),
                              is_moderate) &&
          ...);
}

bool is_sound(const Track& track) {
  constexpr int kMostMeasurements = 500'000'000;
  return are_moderate(track.filter, track.born_s, track.born_at, track.measured_at, track.extent_m,
                      track.rig_covariance) &&
         !std::isnan(track.measured_s) && track.measurements >= 0 &&
         track.measurements <= kMostMeasurements && track.doubtful_measurements >= 0 &&
         track.doubtful_measurements <= kMostMeasurements;
}

// Refining turns a camera by a few pixels, and never moves it.
bool is_refined_from(const Pose& pose, const Pose& site_pose) {
  const auto is_near = [](Vec3 axis, Vec3 site_axis) {
    return norm(axis - site_axis) <= norm(site_axis) / 4;
  };
  return pose.position == site_pose.position &&
         std::ranges::equal(pose.camera_from_world.rows, site_pose.camera_from_world.rows, is_near);
}

void carry_track(Track& track, StateArchive& archive) {
  auto& [filter, id, serial, born_s, measured_s, born_at, measured_at, measurements, doubtful,
         doubtful_measurements, extent_m, surprise, convincing, seen, evidence, rig_covariance, next_sample_s,
         sampled_residuals] = track;
  archive(filter, id, serial, born_s, measured_s, born_at, measured_at, measurements, doubtful,
          doubtful_measurements, extent_m, surprise, convincing, seen, evidence, rig_covariance,
          next_sample_s, sampled_residuals);
}

void carry_plan(std::optional<FaintPlan>& plan, StateArchive& archive) {
  bool present = plan.has_value();
  archive(present);
  if (!present) return plan.reset();
  if (!plan) plan = FaintPlan{};
  auto& [rule, search, listed_sigma, expected_sigma] = *plan;
  auto& [quorum, needed, least_sigmas, pairs] = rule;
  auto& [threshold_sigma, cameras, limited] = search;
  archive(quorum, needed, least_sigmas, pairs, threshold_sigma, cameras, limited, listed_sigma,
          expected_sigma);
}

}  // namespace

void SeenFrame::carry(StateArchive& archive) {
  // The witness has made it from the first two, and the third follows from them.
  auto& [made_from, made_at_s, tallest_px, marks, unmarked] = *this;
  for (int blob = 0; blob < std::ssize(marks); ++blob) {
    bool marked = marks[blob];
    archive(marked);
    if (marked) explain(blob);
  }
}

void Witness::carry(StateArchive& archive, int index) {
  // Those that are not carried come from the site and the settings.
  auto& [moving, site_pose, turned, site_clock, site_masks, held, news, now_s, shortest_interval_s, noise_px2,
         most_px2] = *this;
  Pose pose = turned.pose();
  archive(pose, news, now_s, shortest_interval_s, noise_px2);
  const std::size_t count = archive.count(held.size(), sizeof(double));
  if (archive.restoring()) held.clear();
  for (std::size_t i = 0; i < count; ++i) {
    std::shared_ptr<const MotionPacket> packet = archive.restoring() ? nullptr : held[i].shared_packet();
    double time_s = archive.restoring() ? 0 : held[i].time_s();
    archive(packet, time_s);
    StateArchive::require(packet->camera == index && (!archive.restoring() || std::abs(time_s) <= kLatestS));
    if (archive.restoring()) held.emplace_back(std::move(packet), time_s);
    held[i].carry(archive);
  }
  if (!archive.restoring()) return;
  StateArchive::require(are_moderate(pose, noise_px2, shortest_interval_s.value_or(0)) && noise_px2 > 0 &&
                        (moving || is_refined_from(pose, site_pose)));
  turned =
      moving && count > 0 ? moving->calibrated_at(held.back().packet().source_time_s) : turned.moved_to(pose);
}

void Crossings::carry(StateArchive& archive) {
  auto& [volume, pairs, next_pair, turn] = *this;
  archive.agree_on(pairs.size());
  archive(next_pair, turn);
}

void FaintPlanner::carry(StateArchive& archive) {
  auto& [volume, seen_share] = *this;
  archive(seen_share);
  StateArchive::require(!archive.restoring() || std::abs(seen_share) < 2);
}

void TrackList::carry(StateArchive& archive, std::size_t cameras) {
  auto& [volume, bounds, settings, all, last_id, last_serial, overflowed] = *this;
  archive(last_id, last_serial, overflowed);
  all.resize(archive.count(all.size(), sizeof(Filter)), Track{Filter(0, {}, 1, settings)});
  for (Track& track : all) {
    carry_track(track, archive);
    const auto fits = [&](const auto& list) { return list.size() == cameras; };
    StateArchive::require(fits(track.seen) &&
                          (fits(track.sampled_residuals) || track.sampled_residuals.empty()));
    StateArchive::require(!archive.restoring() || is_sound(track));
  }
}

void Fusion::carry(StateArchive& archive) {
  // The carver keeps nothing from step to step.
  auto& [settings, witnesses, carver, crossings, planner, faint, aims, tracks, with_evidence] = *this;
  // These are carried whole, so a new member shows in their sizes.
  for (const std::uint64_t number : {kLayout, sizeof(Filter), sizeof(Evidence), sizeof(LastSeen),
                                     sizeof(Surprise), sizeof(Quorum), sizeof(Pose)}) {
    archive.agree_on(number);
  }
  archive.agree_on(witnesses.size());
  archive.agree_on(static_cast<std::uint64_t>(settings.objects.model));
  archive.agree_on(settings.faint.enabled ? 1 : 0);
  for (int i = 0; i < std::ssize(witnesses); ++i) witnesses[i].carry(archive, i);
  crossings.carry(archive);
  planner.carry(archive);
  carry_plan(faint, archive);
  aims.carry(archive);
  tracks.carry(archive, witnesses.size());
}

Checkpoint Fusion::checkpoint() {
  constexpr std::size_t kCameraBytes = 80;  // for each track
  Checkpoint saved;
  saved.state.reserve((tracks_.tracks().size() + 8) * (sizeof(Track) + kCameraBytes * witnesses_.size()));
  StateArchive archive = StateArchive::saving_into(saved);
  carry(archive);
  return saved;
}

void Fusion::restore(const Checkpoint& saved) {
  const auto read = [this](const Checkpoint& source) {
    StateArchive archive = StateArchive::restoring_from(source);
    carry(archive);
    archive.require_end();
  };
  const Checkpoint before = checkpoint();
  try {
    read(saved);
  } catch (const UnfitCheckpoint&) {
    read(before);
    throw;
  }
}

}  // namespace voxwatch
