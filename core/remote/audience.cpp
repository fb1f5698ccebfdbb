#include "core/remote/audience.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/remote/picture_message.h"

namespace voxwatch::remote {

void Audience::hear(const Look& look, Clock::time_point now) {
  constexpr std::size_t kMostConsoles = 256;
  if (look.leaving) {
    consoles_.erase(look.console);
    return;
  }
  if (consoles_.size() == kMostConsoles && !holds(look.console)) return;
  Console& console = consoles_[look.console];
  console.seat.console = look.console;
  ++console.seat.looks;
  console.look = look;
  console.heard = now;
}

void Audience::hear(Change change) {
  const auto found = consoles_.find(change.console);
  if (found == consoles_.end()) return;
  Console& console = found->second;
  console.seat.may_change = true;
  if (change.run == run_ && change.number > console.seat.changes_done) console.change = std::move(change);
}

// Later than a console gives up on the engine, so that a short break does not cost it its seat.
void Audience::forget_the_silent(Clock::time_point now) {
  std::erase_if(consoles_, [&](const auto& entry) { return now - entry.second.heard > 2 * kSilence; });
}

std::vector<Seat> Audience::seats() const {
  std::vector<Seat> seats;
  seats.reserve(consoles_.size());
  for (const auto& [name, console] : consoles_) seats.push_back(console.seat);
  return seats;
}

Backlog Audience::backlog(std::uint64_t revision) const {
  Backlog backlog{.events = std::numeric_limits<std::uint64_t>::max()};
  for (const auto& [name, console] : consoles_) {
    const bool introduced = console.look.run == run_;
    backlog.lacks_introduction = backlog.lacks_introduction || console.look.run == 0;
    backlog.lacks_revision = backlog.lacks_revision || !introduced || console.look.revision != revision;
    backlog.events = std::min(backlog.events, introduced ? console.look.events : 0);
  }
  return backlog;
}

std::vector<Change> Audience::take_changes() {
  std::vector<Change> changes;
  for (auto& [name, console] : consoles_) {
    if (!console.change) continue;
    console.seat.changes_done = console.change->number;
    changes.push_back(*std::exchange(console.change, std::nullopt));
  }
  return changes;
}

Inspection Audience::inspection(std::size_t turn) const {
  Inspection inspection{.previews = false};
  std::vector<std::uint32_t> tracks;
  std::vector<Region> regions;
  for (const auto& [name, console] : consoles_) {
    const Look& look = console.look;
    if (look.run != run_) continue;
    inspection.previews = inspection.previews || look.previews;
    if (look.track) tracks.push_back(*look.track);
    if (look.region) regions.push_back(*look.region);
  }
  if (!tracks.empty()) inspection.track = tracks[turn % tracks.size()];
  if (regions.empty()) return inspection;
  const Region& region = regions[turn % regions.size()];
  inspection.crop = CropRequest{region.camera,
                                {region.left, region.top, region.right, region.bottom},
                                std::min<int>(region.most_side_px, kMostCropSidePx)};
  return inspection;
}

}  // namespace voxwatch::remote
