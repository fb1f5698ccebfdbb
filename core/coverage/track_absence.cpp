#include "core/coverage/track_absence.h"

#include <algorithm>
#include <format>
#include <functional>

#include "core/coverage/coverage_map.h"
#include "core/coverage/ray_misses.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

using enum AbsenceReason;
using Shares = std::vector<std::vector<double>>;

struct Witness {
  std::size_t camera = 0;
  std::vector<RayFan> fans;
};

struct Agreement {
  std::string names;
  RayMiss miss;
};

// Empty for one that is watching.
std::string blindness_of(const RecentMotion::Seen& seen) {
  if (seen.state == CameraState::kFaulted || seen.state == CameraState::kLost) return "has lost its source";
  if (seen.state == CameraState::kShed) return "is left out, to save time";
  if (seen.glimpses.empty() && seen.state == CameraState::kEnded) return "has ended";
  if (seen.state == CameraState::kWaiting) return "has no frame yet; its clock offset may be wrong";
  const auto mostly = [&](Sight sight) {
    return 2 * std::ranges::count(seen.glimpses, sight, &Glimpse::sight) > std::ssize(seen.glimpses);
  };
  if (mostly(Sight::kOverflowed)) return "sees too much motion; try the preset 'close', or masks";
  if (mostly(Sight::kShaken)) return "is shaking";
  if (mostly(Sight::kFrozen)) return "is frozen";
  return mostly(Sight::kLearning) ? "is still learning its background" : "";
}

bool any_two_overlap(const Shares& shares) {
  for (std::size_t i = 0; i < shares.size(); ++i) {
    if (std::ranges::any_of(std::span(shares[i]).first(i), [](double share) { return share > 0; }))
      return true;
  }
  return false;
}

std::string names_of(const Site& site, std::span<const Witness> witnesses) {
  constexpr std::size_t kMostNames = 4;
  if (witnesses.size() > kMostNames) return std::format("{} cameras", witnesses.size());
  std::vector<std::string> names;
  for (const Witness& witness : witnesses) names.push_back(in_quotes(site.cameras[witness.camera].name));
  return listed(names, "and");
}

// The cameras that see motion, steadiest first.
std::vector<Witness> witnesses_of(const Site& site, const RecentMotion& motion) {
  constexpr std::size_t kLeastFans = 3;
  std::vector<Witness> witnesses;
  for (std::size_t i = 0; i < motion.cameras().size(); ++i) {
    Witness witness{i, ray_fans(site.cameras[i], motion.cameras()[i].glimpses)};
    if (witness.fans.size() >= kLeastFans) witnesses.push_back(std::move(witness));
  }
  std::ranges::stable_sort(witnesses, std::greater(), [](const Witness& one) { return one.fans.size(); });
  return witnesses;
}

std::optional<Agreement> best_agreement(const Site& site, std::span<const Witness> witnesses,
                                        const Shares& shares, double tolerance_px) {
  constexpr std::size_t kMostWitnesses = 12;
  std::optional<Agreement> best;
  for (std::size_t i = 0; i < std::min(witnesses.size(), kMostWitnesses); ++i) {
    for (const Witness& other : witnesses.first(i)) {
      const auto [a, b] = std::minmax(witnesses[i].camera, other.camera);
      const auto miss = ray_miss(other.fans, witnesses[i].fans, tolerance_px);
      // Cameras that share none of the volume see different things, unless their rays do meet.
      if (!miss || (shares[a][b] == 0 && miss->miss_px > tolerance_px)) continue;
      if (!best || miss->miss_px < best->miss.miss_px)
        best = {in_quotes(site.cameras[a].name) + " and " + in_quotes(site.cameras[b].name), *miss};
    }
  }
  return best;
}

TrackAbsence judge(const Agreement& best, const Box& volume, double tolerance_px, bool several) {
  const auto [miss_px, place] = best.miss;
  if (miss_px > tolerance_px) {
    return {kRaysMiss, miss_px, std::format("rays miss by {:.{}f} px", miss_px, miss_px < 10 ? 1 : 0),
            std::format("Those of {}{} should pass within {:g} px (carving.tolerance_px). A pose, a lens or "
                        "a clock offset is wrong, unless they see different things.",
                        best.names, several ? ", which agree best," : "", tolerance_px)};
  }
  if (!volume.contains(place)) {
    return {kOutsideVolume, miss_px, "the motion is outside the volume",
            std::format("The rays of {} meet near x {:.1f}, y {:.1f}, z {:.1f} m. If that is what you watch, "
                        "enlarge the site's volume.",
                        best.names, place.x, place.y, place.z)};
  }
  return {
      kUnconfirmed, miss_px, "rays meet, but no track is confirmed",
      std::format("Those of {} pass within {:.1f} px. Other cameras may disagree, or the object may be too "
                  "fast: see carving.min_cameras, carving.agreement and tracking.max_speed_mps.",
                  best.names, miss_px)};
}

}  // namespace

TrackAbsence explain_absence(const Site& site, const Box& volume, const Settings& settings,
                             const RecentMotion& motion) {
  std::vector<Camera> cameras;
  std::string blind;
  int watching = 0;
  for (std::size_t i = 0; i < motion.cameras().size(); ++i) {
    const RecentMotion::Seen& seen = motion.cameras()[i];
    cameras.push_back(
        site.cameras[i].calibrated_at(seen.glimpses.empty() ? 0 : seen.glimpses.back().source_time_s));
    const std::string cause = blindness_of(seen);
    if (cause.empty()) ++watching;
    if (!cause.empty() && blind.empty())
      blind = std::format("{} {}.", in_quotes(site.cameras[i].name), cause);
  }
  const Shares shares = shared_views(cameras, volume);
  const double tolerance_px = settings.carving.tolerance_px;
  const std::vector<Witness> witnesses = witnesses_of(site, motion);
  if (const auto best = best_agreement(site, witnesses, shares, tolerance_px))
    return judge(*best, volume, tolerance_px, witnesses.size() > 2);
  if (!any_two_overlap(shares)) {
    return {
        kNoOverlap, 0, "no overlap",
        "No two cameras have the same part of the volume in view. Check their positions and rotations, and "
        "the volume."};
  }
  if (watching < 2) return {kBlind, 0, "fewer than two cameras are watching", blind};
  if (witnesses.empty()) {
    return {kNoMotion, 0, "no motion",
            "No camera sees anything move. If something does, try the preset 'faint', or lower "
            "motion.peak_sigma."};
  }
  if (witnesses.size() == 1) {
    return {kNoOverlap, 0, "no overlap where the motion is",
            std::format("Only {} sees something move, and a position takes two cameras. {}",
                        names_of(site, witnesses),
                        blind.empty() ? "It is out of the others' view, or too faint for them." : blind)};
  }
  return {kNoOverlap, 0, "no overlap where the motion is",
          std::format("{} see motion, but not in the same space at the same time. If it is one object, check "
                      "their rotations and clock offsets.",
                      names_of(site, witnesses))};
}

}  // namespace voxwatch
