// Receives all that goes into fusion and comes out of it, as a recorder must. The engine's own threads call
// it, so it must not throw and, in a live run, must not wait.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/engine/snapshot.h"
#include "core/monitoring/alert.h"
#include "core/monitoring/system_load.h"
#include "core/site/site.h"
#include "core/tracking/step.h"

namespace voxwatch {

struct Checkpoint;
struct Frame;

struct TappedStep {
  const Step& input;
  const Snapshot& snapshot;
  // What fusion ran it with. A change gives another pointer.
  std::shared_ptr<const Settings> settings;
  std::shared_ptr<const Site> site;
  SystemLoad load;
  std::shared_ptr<const Checkpoint> checkpoint;  // of fusion just before the step, where the tap wanted one
};

// The engine raises it as an alert, for as long as it lasts.
struct TapTrouble {
  AlertLevel level = AlertLevel::kWarning;
  std::string text;
};

class RunTap {
 public:
  RunTap() = default;
  virtual ~RunTap() = default;
  RunTap(const RunTap&) = delete;
  RunTap& operator=(const RunTap&) = delete;

  // Comes first.
  virtual void begin(bool live) = 0;
  // On the camera's reader, also for a frame that is dropped later. The picture must not be kept.
  virtual void take_frame(int camera, const Frame& frame) = 0;
  // Asked before fusion runs that step.
  virtual bool wants_checkpoint(std::int64_t /*step*/) { return false; }
  virtual void take_step(const TappedStep& step) = 0;
  // Those that are open at the beginning, and then each report.
  virtual void take_alert(const Alert& alert) = 0;
  virtual std::optional<TapTrouble> trouble() const = 0;
};

}  // namespace voxwatch
