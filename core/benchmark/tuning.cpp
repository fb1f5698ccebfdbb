#include "core/benchmark/tuning.h"

#include <algorithm>

#include "core/settings/assignments.h"
#include "core/settings/settings_text.h"

namespace voxwatch {
namespace {

constexpr double kLeastGain = 0.03;

bool gains(std::optional<double> cost, std::optional<double> before) {
  return cost && (!before || *cost <= *before * (1 - kLeastGain));
}

Assignment assignment_in(const Settings& settings, const std::string& key) {
  const std::vector<Assignment> all = assignments_of(settings);
  return *std::ranges::find(all, key, &Assignment::key);
}

}  // namespace

std::vector<TuningAxis> tuning_axes(bool on_gpu, int cores) {
  if (on_gpu) {
    return {{"gpu.cuda.threads_per_block", {"64", "128", "256"}},
            {"gpu.streams.num_streams", {"1", "2", "4", "8", "16"}},
            {"gpu.streams.batch_size", {"1", "2", "4"}}};
  }
  TuningAxis threads{"cpu.threads.num_threads", {"auto"}};
  for (int count = cores / 2; count >= std::max(cores / 4, 1); count /= 2)
    threads.values.push_back(std::to_string(count));
  return {threads, {"memory.ring_buffer.capacity", {"1", "3", "6"}}};
}

TuningResult search_settings(const Settings& given, const std::vector<TuningAxis>& axes,
                             const TrialCost& cost) {
  std::vector<Assignment> changes;
  for (const TuningAxis& axis : axes) {
    for (const std::string& value : axis.values) {
      if (value != assignment_in(given, axis.key).value) changes.push_back({axis.key, value});
    }
  }
  Trial trial{1, 1 + static_cast<int>(changes.size()), "", given};
  TuningResult result;
  result.first_cost = result.best_cost = cost(trial);
  Settings best = given;
  for (const Assignment& change : changes) {
    ++trial.number;
    trial.change = change.key + "=" + change.value;
    trial.settings = best;
    assign(change, trial.settings);
    if (!gains(cost(trial), result.best_cost)) continue;
    // Among a dozen short trials one will be lucky, so both sides run again.
    const std::optional<double> before =
        result.best_cost ? cost({trial.number, trial.count, "the best so far, again", best}) : std::nullopt;
    const std::optional<double> tried =
        cost({trial.number, trial.count, trial.change + ", again", trial.settings});
    if (!gains(tried, before)) continue;
    result.best_cost = tried;
    best = trial.settings;
  }
  for (const TuningAxis& axis : axes) result.best.push_back(assignment_in(best, axis.key));
  return result;
}

}  // namespace voxwatch
