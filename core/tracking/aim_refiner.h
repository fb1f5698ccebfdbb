// Learns from the confirmed tracks how far each camera's aim is off, turns the witnesses by that, and tells
// each track what the calibration's remaining errors add to its own. A filter cannot know those: they do not
// average out. One thread at a time.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/tracking/bearing_fit.h"
#include "core/tracking/track.h"

namespace voxwatch {

// The work grows with the cube of the cameras, so larger rigs keep the site's aim.
inline constexpr int kMostRefinedCameras = 64;

class AimRefiner {
 public:
  AimRefiner(int cameras, const Settings& settings);
  ~AimRefiner();
  AimRefiner(AimRefiner&&) noexcept;
  AimRefiner& operator=(AimRefiner&&) noexcept;

  // `bearings` has each track's fitted ones of this round, in the order of the cameras.
  void learn(std::span<Track> tracks, std::span<const std::vector<Bearing>> bearings,
             std::span<Witness> witnesses, const Settings& settings);

  void carry(StateArchive& archive);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace voxwatch
