// Measures a live run for the governor, and carries out what it decides. Offline it does nothing, as the
// tracks must not depend on the machine's pace. add_step() is the fusion thread's; any thread may call the
// rest.
#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "core/capture/live_source.h"
#include "core/control/governor.h"
#include "core/engine/controls.h"
#include "core/engine/workers.h"

namespace voxwatch {

struct FrameCost {
  int worker = 0;
  double busy_ms = 0;
  double delay_ms = 0;  // from its queue to its packet
};

class Supervisor {
 public:
  // The sources must outlive add_step().
  Supervisor(std::span<const std::unique_ptr<FrameSource>> sources, bool live, Workers& workers,
             const Controls& controls, EventLog& events);

  // Null offline.
  std::shared_ptr<const Regime> regime() const;
  void note_frame(int camera, const FrameCost& cost);
  // Gives the snapshot its regime, and marks the cameras that are shed.
  void add_step(Snapshot& snapshot, std::optional<double> gpu_percent);

 private:
  struct Tally {
    std::vector<double> busy_ms;  // of each camera
    double delay_ms = 0;
  };

  void read_loads(double span_s);
  void read_cameras(const Snapshot& snapshot);
  void carry_out(const Regime& regime);
  void tell_of_unknown_names(const Settings& settings);

  Workers& workers_;
  const Controls& controls_;
  EventLog& events_;
  std::vector<LiveSource*> sources_;  // null for a file
  std::optional<Governor> governor_;

  mutable std::mutex mutex_;
  std::shared_ptr<const Regime> regime_;
  Tally tally_;
  std::vector<int> worker_of_;

  Reading reading_;
  double worst_ms_ = 0, fusion_ms_ = 0;
  std::int64_t frames_ = 0, lost_ = 0;
  std::vector<double> decoding_s_, decoding_loads_;
  std::uint64_t decisions_told_ = 0;
  std::vector<std::string> unknown_names_;
};

}  // namespace voxwatch
