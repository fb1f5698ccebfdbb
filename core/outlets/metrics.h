// The run's figures, for Prometheus. They are gathered when they are asked for, on the server's threads.
#pragma once

#include <memory>

#include "core/engine/engine.h"
#include "core/outlets/outlet_set.h"

namespace prometheus {
class Exposer;
}

namespace voxwatch {

class Metrics {
 public:
  // Both must outlive it.
  Metrics(const Engine& engine, const OutletSet& outlets, Tell tell);
  ~Metrics();
  Metrics(const Metrics&) = delete;
  Metrics& operator=(const Metrics&) = delete;

  // Any thread.
  void add_step(const Snapshot& snapshot);
  void add_alert(const Alert& alert);

  // Call it again and again, from one thread: the port may still be an earlier run's.
  void keep_listening();

 private:
  class Figures;

  std::string address_;
  Tell tell_;
  std::optional<std::chrono::steady_clock::time_point> refused_;
  std::shared_ptr<Figures> figures_;
  std::unique_ptr<prometheus::Exposer> server_;
};

}  // namespace voxwatch
