// Searches for the settings with which this machine is fastest. None of them changes a track. One thread.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/settings/settings_loader.h"

namespace voxwatch {

struct TuningAxis {
  std::string key;
  std::vector<std::string> values;
};

// Block size, streams and batch size on a GPU; threads and the queue's length on a CPU of so many cores.
std::vector<TuningAxis> tuning_axes(bool on_gpu, int cores);

struct Trial {
  int number = 0, count = 0;  // from 1
  std::string change;         // from the best so far, as KEY=VALUE; empty for the settings as given
  Settings settings;
};

// What a trial costs: less is better. Nothing where it cannot run, or loses frames.
using TrialCost = std::function<std::optional<double>(const Trial&)>;

struct TuningResult {
  std::vector<Assignment> best;  // one for each axis
  std::optional<double> first_cost, best_cost;
};

// One axis at a time. A change must gain more than a run's noise, twice, so a machine that is at its limit
// keeps the settings as given.
TuningResult search_settings(const Settings& given, const std::vector<TuningAxis>& axes,
                             const TrialCost& cost);

}  // namespace voxwatch
