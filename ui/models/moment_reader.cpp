#include "ui/models/moment_reader.h"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "core/recording/comparison.h"

namespace voxwatch::ui {
namespace {

constexpr double kSameTimeS = 1e-6;

bool same_edits(const Outline& one, const Outline& other) {
  const auto parts = [](const TrackEdit& edit) {
    return std::tie(edit.kind, edit.track, edit.other, edit.time_s, edit.label);
  };
  return std::ranges::equal(one.edits, other.edits, {}, parts, parts);
}

void add_tracks(Moment& moment, const Outline& outline) {
  const std::vector<TrackPoint>& present = moment.snapshot->fusion.tracks;
  for (const TrackSpan& track : outline.tracks) {
    if (std::ranges::binary_search(present, track.id, {}, &TrackPoint::id)) moment.tracks[track.id] = track;
  }
}

void add_again(Moment& moment, const Comparison& comparison) {
  constexpr double kLongestStepS = 0.25;  // another rate of steps gives other times
  const std::vector<FusionResult>& steps = comparison.steps;
  const double now_s = moment.step.time_s;
  const auto end = std::ranges::upper_bound(steps, now_s + kSameTimeS, {}, &FusionResult::time_s);
  if (end == steps.begin() || now_s - std::prev(end)->time_s > kLongestStepS) return;
  moment.again = *std::prev(end);
  const auto first = std::ranges::lower_bound(steps, now_s - Trails::kLengthS, {}, &FusionResult::time_s);
  for (auto step = first; step < end; ++step) moment.trails_again.add(*step);
}

void add_damage(Moment& moment, const Recording& recording) {
  if (recording.damage().empty()) return;
  const StepRecord& step = moment.step;
  moment.lost_tracks = !recording.tracks_at(step.number);
  moment.lost_motion = !recording.motion_at(step.number);
  if (const auto next = recording.step_after(step.number); next && next->number > step.number + 1)
    moment.lost_next_steps = is_salvaged(step) || is_salvaged(*next) || next->serial > step.serial + 1;
  moment.damage = recording.alerts({step.time_s, step.time_s}).front();
}

}  // namespace

std::shared_ptr<const Moment> MomentReader::read(const MomentRequest& request) {
  const std::optional<StepRecord> step = find_step(request);
  if (!step) return nullptr;
  if (repeats_last(request, *step)) return last_;
  if (!last_ || !same_edits(*request.outline, *last_request_.outline)) past_.clear();
  last_.reset();  // what follows may throw

  PlaybackDetail detail{.previews = request.previews, .inspection = request.inspection};
  detail.edits = TrackEdits(request.outline->edits);
  auto moment = std::make_shared<Moment>();
  moment->step = *step;
  moment->snapshot = playback_.snapshot(*step, detail);
  moment->site = recording().revision(step->revision).site;
  add_tracks(*moment, *request.outline);
  add_past(*moment, detail.edits);
  if (request.chart_s > 0) {
    const TimeSpan charted{step->time_s - request.chart_s, step->time_s};
    moment->steps = recording().steps_in(charted);
    moment->seconds = recording().activity(charted);
    add_earlier_cameras(*moment);
  }
  if (request.comparison) add_again(*moment, *request.comparison);
  add_damage(*moment, recording());
  last_request_ = request;
  last_ = std::move(moment);
  return last_;
}

std::optional<StepRecord> MomentReader::find_step(const MomentRequest& request) const {
  std::optional<StepRecord> step = recording().step_at(request.time_s);
  for (int left = std::abs(request.steps); step && left > 0; --left) {
    const auto next =
        request.steps > 0 ? recording().step_after(step->number) : recording().step_before(step->number);
    if (!next) break;
    step = next;
  }
  return step;
}

bool MomentReader::repeats_last(const MomentRequest& request, const StepRecord& step) const {
  const auto parts = [](const MomentRequest& one) {
    return std::tie(one.comparison, one.inspection.track, one.inspection.crop, one.chart_s, one.previews);
  };
  return last_ && last_->step.number == step.number && parts(request) == parts(last_request_) &&
         same_edits(*request.outline, *last_request_.outline);
}

// Trails need every tenth of a second; the plots of height and speed do with fewer.
void MomentReader::add_past(Moment& moment, const TrackEdits& edits) {
  constexpr double kSlotS = 0.1;
  constexpr std::int64_t kSlots = 600;
  constexpr std::int64_t kTrailSlots = 60;
  constexpr std::int64_t kThinning = 5;
  const auto now = static_cast<std::int64_t>(std::floor(moment.step.time_s / kSlotS));
  decltype(past_) kept;
  std::vector<std::int64_t> unread;
  std::vector<TimeSpan> spans;
  for (std::int64_t slot = now - kSlots; slot <= now; ++slot) {
    if (now - slot > kTrailSlots && slot % kThinning != 0) continue;
    if (const auto known = past_.find(slot); known != past_.end()) {
      kept[slot] = known->second;
    } else {
      unread.push_back(slot);
      spans.push_back({static_cast<double>(slot) * kSlotS, (static_cast<double>(slot) + 0.99) * kSlotS});
    }
  }
  std::vector<std::optional<FusionResult>> results = playback_.first_tracks_in(spans);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i]) edits.apply(*results[i]);
    kept[unread[i]] = results[i] ? std::make_shared<const FusionResult>(std::move(*results[i])) : nullptr;
  }
  for (const auto& [slot, step] : kept) {
    if (!step || step->time_s >= moment.step.time_s) continue;
    moment.past.push_back(step);
    if (now - slot <= kTrailSlots) moment.trails.add(*step);
  }
  moment.trails.add(moment.snapshot->fusion);
  past_ = std::move(kept);
}

void MomentReader::add_earlier_cameras(Moment& moment) const {
  constexpr double kSpanS = 1.5;
  const std::optional<StepRecord> earlier = recording().step_at(moment.step.time_s - kSpanS);
  if (!earlier || earlier->number >= moment.step.number) return;
  if (auto motion = recording().motion_at(earlier->number)) {
    moment.earlier_s = earlier->time_s;
    moment.earlier_cameras = std::move(motion->cameras);
  }
}

}  // namespace voxwatch::ui
