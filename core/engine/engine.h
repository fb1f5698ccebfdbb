// All that the command line and the console know of tracking. Commands go in; snapshots and events come out.
// The engine owns its threads. Any thread may call it, and only wait() and the destructor block.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/engine/inspection.h"
#include "core/engine/snapshot.h"
#include "core/monitoring/alert.h"
#include "core/monitoring/system_load.h"
#include "core/settings/settings.h"
#include "core/site/site.h"

namespace voxwatch {

class RunTap;
struct NetworkStatus;

enum class EngineState : std::uint8_t { kReady, kRunning, kPaused, kFinished, kStopped, kFailed };

enum class EventKind : std::uint8_t {
  kNotice,
  kInputFault,  // a camera's input is to blame; the other cameras go on
  kFault,
  kAlert,
};

struct Event {
  EventKind kind = EventKind::kNotice;
  std::string text;
  std::optional<Alert> alert;  // with kAlert

  bool is_fault() const { return kind == EventKind::kFault || kind == EventKind::kInputFault; }
};

// Fixed once the engine is open.
struct EngineDescription {
  std::shared_ptr<const Site> site;
  Settings settings;
  Box volume;
  std::string backend;         // "cuda" or "cpu"
  std::string backend_detail;  // the device, or the instruction set and threads, and why `auto` chose it
  double first_time_s = 0;     // site time
  std::optional<double> last_time_s;
  std::string address;     // of an engine in another process; else empty
  bool may_change = true;  // false where it ignores all commands but inspect()
};

// What an engine runs with now. A change gives another pointer.
struct Tuning {
  std::shared_ptr<const Settings> settings;
  std::shared_ptr<const Site> site;
};

class Engine {
 public:
  Engine() = default;
  virtual ~Engine() = default;  // stops, and waits for the threads
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  virtual const EngineDescription& description() const = 0;

  virtual void start() = 0;
  // Holds the files where they are; no frame is lost.
  virtual void set_paused(bool paused) = 0;
  // The step in hand is still published.
  virtual void stop() = 0;
  // True once the last snapshot has been published; false after the time-out.
  virtual bool wait(double timeout_s) = 0;

  // These three take effect with the next frame, and the next step.
  // Knobs that need a restart stay as they were.
  virtual void retune(const Settings& settings) = 0;
  // Takes its masks, zones, rotations and clock offsets. Throws std::invalid_argument unless it has the same
  // cameras.
  virtual void revise(std::shared_ptr<const Site> site) = 0;
  virtual void inspect(const Inspection& inspection) = 0;
  // From the next frame and step on, in place of any earlier tap. Before start(), it gets the whole run.
  virtual void attach(std::shared_ptr<RunTap> tap) = 0;

  virtual EngineState state() const = 0;
  // Null before the first step. Reading it never paces the engine.
  virtual std::shared_ptr<const Snapshot> newest() const = 0;
  // As it was last sampled.
  virtual SystemLoad load() const = 0;
  virtual std::vector<Event> take_events() = 0;
  // Others may have changed it too. Both are null where it is not known.
  virtual Tuning tuning() const { return {}; }
  // Null where it has no dealings with other machines.
  virtual std::shared_ptr<const NetworkStatus> network() const { return nullptr; }
};

}  // namespace voxwatch
