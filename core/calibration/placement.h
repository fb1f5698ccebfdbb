// Starts a rig from two cameras, and adds one more to it. Deterministic; any thread.
#pragma once

#include <optional>
#include <vector>

#include "core/calibration/offset_search.h"
#include "core/calibration/report.h"
#include "core/calibration/rig.h"

namespace voxwatch::calibration {

// An offset with this lead stands well clear of all others.
inline constexpr double kClearLead = 1.5;

struct Solution {
  Rig rig;
  std::vector<Sighting> sightings;
};

// The camera's median residual over the most that a sound solve would leave.
double misfit(const Solution& solution, int camera);

// The way that the camera saw covered in the sightings, in spreads of its picture.
double support(const Solution& solution, int camera);

// Of what the others saw in front of the camera while it followed anything, the share that it saw too. A
// match by chance holds for a short while only. It takes two others.
double agreement(const Solution& solution, int index);

// From the poses and clocks that the site already has, where three cameras or more still fit them.
std::optional<Solution> resume_rig(Rig rig);

// `alignment` is of the first camera's trails, as the probe, with the second's. No camera is placed yet.
std::optional<Solution> start_rig(Rig rig, int first, int second, const Alignment& alignment);

// On kGood the solution has the camera; any other verdict leaves it as it was.
Verdict add_camera(Solution& solution, int camera);

}  // namespace voxwatch::calibration
