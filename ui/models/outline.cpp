#include "ui/models/outline.h"

#include <algorithm>
#include <cmath>

#include "core/recording/recording.h"

namespace voxwatch::ui {
namespace {

constexpr double kSameTimeS = 1e-4;
constexpr double kMostBins = 4000;

// The items are in the order of their times.
template <class Item, class TimeOf>
const Item* next_of(const std::vector<Item>& items, double time_s, Way way, TimeOf time_of) {
  if (way == Way::kOn) {
    const auto next = std::ranges::upper_bound(items, time_s + kSameTimeS, {}, time_of);
    return next != items.end() ? &*next : nullptr;
  }
  const auto next = std::ranges::lower_bound(items, time_s - kSameTimeS, {}, time_of);
  return next != items.begin() ? &*std::prev(next) : nullptr;
}

template <class Item, class Test>
const Item* first_of(const std::vector<Item>& items, Test test) {
  const auto found = std::ranges::find_if(items, test);
  return found != items.end() ? &*found : nullptr;
}

}  // namespace

const TrackSpan* Outline::track(std::optional<std::uint32_t> id) const {
  return id ? first_of(tracks, [&](const TrackSpan& one) { return one.id == id; }) : nullptr;
}

const Gap* Outline::gap_at(double time_s) const {
  const Gap* steps = first_of(
      gaps, [&](const Gap& gap) { return gap.kind == GapKind::kSteps && gap.span.contains(time_s); });
  return steps != nullptr ? steps : first_of(gaps, [&](const Gap& gap) { return gap.span.contains(time_s); });
}

const Bookmark* Outline::bookmark_at(double time_s) const {
  constexpr double kReachS = 0.5;
  const auto distance_s = [&](const Bookmark& mark) { return std::abs(mark.time_s - time_s); };
  const auto nearest = std::ranges::min_element(bookmarks, {}, distance_s);
  return nearest != bookmarks.end() && distance_s(*nearest) <= kReachS ? &*nearest : nullptr;
}

const TrackSpan* Outline::next_track(double time_s, std::optional<std::uint32_t> chosen, Way way) const {
  const TrackSpan* from = track(chosen);
  if (from == nullptr || std::abs(from->span.from_s - time_s) > kSameTimeS)
    return next_of(tracks, time_s, way, [](const TrackSpan& one) { return one.span.from_s; });
  if (way == Way::kOn) return from != &tracks.back() ? from + 1 : nullptr;
  return from != &tracks.front() ? from - 1 : nullptr;
}

const AlertSpan* Outline::next_alert(double time_s, Way way) const {
  // One may have been open before the recording began, where the cursor cannot go.
  const TimeSpan all = span.value_or(TimeSpan{});
  return next_of(alerts, time_s, way, [&](const AlertSpan& one) {
    return std::clamp(one.alert.site_time_s, all.from_s, all.until_s);
  });
}

const Bookmark* Outline::next_bookmark(double time_s, Way way) const {
  return next_of(bookmarks, time_s, way, &Bookmark::time_s);
}

Outline read_outline(const Recording& recording) {
  Outline outline;
  outline.ending = recording.ending();  // first, so that one that has ended is read whole
  const std::optional<Extent> extent = recording.extent();
  if (!extent) return outline;
  const TimeSpan span = extent->span();
  outline.span = span;
  outline.activity = recording.activity(span, static_cast<int>((span.until_s - span.from_s) / kMostBins) + 1);
  outline.edits = recording.edits();
  outline.tracks = TrackEdits(outline.edits).apply(recording.track_spans());
  recording.motion_at(extent->last.number);  // a file that is cut short loses this first
  outline.alerts = recording.alerts({span.from_s});
  outline.gaps = recording.gaps({span.from_s});
  outline.bookmarks = recording.bookmarks();
  return outline;
}

}  // namespace voxwatch::ui
