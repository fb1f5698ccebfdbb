// The GPUs and the CPU that a run may use, and which of them have failed. The first one carves, and decodes.
// Any thread.
#pragma once

#include <atomic>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/compute/backend.h"
#include "core/compute/motion_stage.h"
#include "core/control/reading.h"
#include "core/engine/event_log.h"
#include "core/engine/work_gate.h"

namespace voxwatch {

// That of the settings; live, the other GPUs too; and after any GPU, the CPU. Throws as open_backend does.
std::vector<std::shared_ptr<Backend>> open_backends(const Settings& settings, bool live);

struct PlacedStage {
  MotionStage stage;
  int worker = 0;
};

class Workers {
 public:
  Workers(std::vector<std::shared_ptr<Backend>> backends, const Settings& settings, bool live,
          EventLog& events);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  int count() const { return static_cast<int>(all_.size()); }
  const WorkerFacts& facts(int worker) const { return all_[worker].facts; }
  const Backend& backend(int worker) const { return *all_[worker].backend; }
  WorkGate& gate(int worker) { return all_[worker].gate; }
  // The first, but its carving moves on when it fails.
  const Backend& for_fusion() const { return *steady_; }

  // On the first worker, as far as it has room.
  std::vector<PlacedStage> make_stages(const MotionSettings& settings, std::span<const MotionCamera> cameras,
                                       int preview_side_px);

  bool failed(int worker) const { return all_[worker].failed; }
  bool full(int worker) const { return all_[worker].full; }
  // Each tells the user once. Both are false for the last worker, which has nobody to hand over to.
  bool fail(int worker, const std::string& why);
  bool fill(int worker, const std::string& why);
  // The first that has neither failed nor filled.
  int refuge() const;

 private:
  struct Worker {
    Worker(std::shared_ptr<Backend> opened, WorkerFacts known, int cores, bool limits)
        : backend(std::move(opened)), facts(std::move(known)), gate(cores, limits) {}

    std::shared_ptr<Backend> backend;
    WorkerFacts facts;
    WorkGate gate;
    std::atomic<bool> failed = false, full = false;
  };

  std::deque<Worker> all_;
  EventLog& events_;
  std::unique_ptr<Backend> steady_;
};

}  // namespace voxwatch
