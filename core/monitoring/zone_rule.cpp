#include "core/monitoring/zone_rule.h"

#include <algorithm>
#include <format>

#include "core/files/words.h"

namespace voxwatch {
namespace {

// Nothing where the visit goes on.
std::optional<std::string> ending_of(const AlertCause& visit, bool away, const FusionResult& step,
                                     std::span<const Zone> zones) {
  if (std::ranges::find(zones, visit.zone, &Zone::name) == zones.end())
    return std::format("Zone {} was removed or renamed", in_quotes(visit.zone));
  if (!std::ranges::binary_search(step.tracks, *visit.track, {}, &TrackPoint::id))
    return std::format("Track {}, which entered zone {}, has ended", *visit.track, in_quotes(visit.zone));
  if (away) return std::format("Track {} left zone {}", *visit.track, in_quotes(visit.zone));
  return std::nullopt;
}

}  // namespace

void ZoneRule::judge(const FusionResult& step, std::span<const Zone> zones, double hold_s, AlertBook& book) {
  for (const Zone& zone : zones) {
    for (const TrackPoint& track : step.tracks) {
      if (!zone.contains(track.position)) continue;
      const AlertCause visit{.rule = AlertRule::kZone, .track = track.id, .zone = zone.name};
      last_inside_s_[visit] = step.time_s;
      book.set(visit, zone.level,
               [&] { return std::format("Track {} entered zone {}", track.id, in_quotes(zone.name)); });
    }
  }
  std::erase_if(last_inside_s_, [&](const auto& entry) {
    const auto ending = ending_of(entry.first, step.time_s - entry.second > hold_s, step, zones);
    if (ending) book.set(entry.first, std::nullopt, [&] { return *ending; });
    return ending.has_value();
  });
}

}  // namespace voxwatch
