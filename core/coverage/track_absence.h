// Why a run has no tracks: the likeliest reason, from the rig's geometry and what its cameras have lately
// seen. It takes some milliseconds. Deterministic; any thread.
#pragma once

#include <cstdint>
#include <string>

#include "core/coverage/recent_motion.h"
#include "core/settings/settings.h"
#include "core/site/site.h"

namespace voxwatch {

enum class AbsenceReason : std::uint8_t {
  kBlind,  // fewer than two cameras are watching
  kNoMotion,
  kNoOverlap,
  kRaysMiss,
  kOutsideVolume,
  kUnconfirmed,  // the rays meet, and the tracker's own rules hold the track back
};

struct TrackAbsence {
  AbsenceReason reason = AbsenceReason::kNoMotion;
  double miss_px = 0;           // for the last three: of the two cameras that agree best
  std::string finding, advice;  // a phrase, and whole sentences
};

// The site must be calibrated, and the motion of its cameras.
TrackAbsence explain_absence(const Site& site, const Box& volume, const Settings& settings,
                             const RecentMotion& motion);

}  // namespace voxwatch
