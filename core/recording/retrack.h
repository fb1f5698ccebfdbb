// Tracks a recording again, through the same fusion as a live run: from its stored motion or, where a motion
// setting has changed, from its pictures. It opens the recording for itself, so any thread may run one.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

#include "core/recording/records.h"

namespace voxwatch {

// Given the settings that were in force at some step, it says what to use there. Those of the machine
// (system.backend, the GPU, the threads) come as their defaults.
using Retuning = std::function<Settings(const Settings& recorded)>;

// Sets the knobs in which `wanted` differs from `shown`; the others change as they were recorded.
Retuning tuning_between(const Settings& shown, const Settings& wanted);

struct Retracking {
  // Tracking starts a few seconds earlier: from a checkpoint, which keeps the ids, or else afresh.
  TimeSpan span;
  Retuning tune;  // empty for the recorded settings
  // Another calibration, clocks, volume or masks for the same cameras; null for the recorded site.
  std::shared_ptr<const Site> site;
  bool evidence = false;  // whether results carry what a smoother needs
};

struct RetrackReport {
  bool cancelled = false;
  bool from_pictures = false;
  std::string backend;
  std::int64_t steps = 0;
  // From the motion: the time of the first step whose tracks are not the stored ones, bit for bit.
  std::optional<double> differs_from_s;
  std::int64_t uncompared_steps = 0;  // whose stored tracks are damaged
  std::int64_t damaged_steps = 0;     // whose motion is
  bool afresh = false;                // somewhere in mid-run it had to do without a checkpoint
  std::vector<std::string> notices;   // for the user: losses, and what could not be done as it was asked
};

// `on_step` gets each step of the span in order, on this or another thread. Throws InputError where the site
// has other cameras, a motion setting needs pictures that the recording lacks, or all is damaged.
RetrackReport track_again(const std::filesystem::path& recording, const Retracking& request,
                          const std::function<void(const FusionResult&)>& on_step,
                          const std::stop_token& stop = {});

}  // namespace voxwatch
