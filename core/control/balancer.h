// Gives each camera a worker. It has no clock but the readings'. One thread.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/control/pressure.h"
#include "core/control/regime.h"

namespace voxwatch {

struct Move {
  int camera = 0;
  std::string why;
};

class Balancer {
 public:
  // Both must outlive it.
  Balancer(std::span<const CameraFacts> cameras, std::span<const WorkerFacts> workers);

  // Sets each camera's worker, and whether it is pinned or movable. Returns those whose worker has changed.
  std::vector<Move> update(const Reading& reading, const Pressure& pressure,
                           const BalancingSettings& settings, Regime& regime);

 private:
  std::vector<int> open_workers(const Reading& reading, bool gpus_first) const;
  void pin(const Reading& reading, const BalancingSettings& settings, Regime& regime) const;
  void deal(const Reading& reading, Balancing strategy, Regime& regime) const;
  void learn_costs(const Reading& reading, const Regime& regime);
  std::optional<Move> even_out(const Reading& reading, double threshold, Regime& regime) const;

  std::span<const CameraFacts> cameras_;
  std::span<const WorkerFacts> workers_;
  std::vector<std::optional<double>> load_per_pixel_;  // of each worker, once it has had a camera
  std::optional<Balancing> dealt_by_;
  double moved_s_ = 0;
};

}  // namespace voxwatch
