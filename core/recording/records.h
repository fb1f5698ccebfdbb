// The plain values that a recording hands out. Times are site times, unless their names say otherwise.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "core/engine/snapshot.h"
#include "core/monitoring/alert.h"
#include "core/monitoring/system_load.h"
#include "core/site/site.h"

namespace voxwatch {

// Both ends count. By default, all of time.
struct TimeSpan {
  double from_s = -std::numeric_limits<double>::infinity();
  double until_s = std::numeric_limits<double>::infinity();

  bool contains(double time_s) const { return time_s >= from_s && time_s <= until_s; }
  friend bool operator==(const TimeSpan&, const TimeSpan&) = default;
};

// Fixed when the recording was made.
struct RecordingFacts {
  std::string release;
  std::string backend, backend_detail;
  std::filesystem::path site_file;  // where the site was read from; it may be gone
  PictureLevel pictures = PictureLevel::kNone;
};

enum class Ending : std::uint8_t {
  kGrowing,  // a recorder is still writing
  kStopped,
  kReserve,  // the disk was down to recording.reserve_gb
  kFailed,   // a write failed
  kCutOff,   // by a crash, a power cut, or a disk too full to note why
};

// One stored step, without its tracks and motion.
struct StepRecord {
  std::int64_t number = 0;  // its site time, in steps: what a step is called by. Numbers may be missing.
  std::int64_t serial = 0;  // Snapshot::step: how many steps the run had made before
  double time_s = 0;
  std::int64_t revision = 0;
  int tracks = 0;
  int blobs = 0;
  int frames = 0;
  int watching = 0;          // cameras that could see
  std::int64_t dropped = 0;  // frames of all cameras, since the run began
  StepTiming timing;
};

// For how long the system could see between two stored steps. Offline, steps with no frame and no track are
// not run, so they may lie far apart; a frame speaks for a second at most.
inline double seeing_s(const StepRecord& before, const StepRecord& step, const Settings& settings) {
  if (before.serial + 1 != step.serial || step.watching < settings.carving.min_cameras) return 0;
  return std::min(step.time_s - before.time_s, 1.0);
}

struct Extent {
  StepRecord first, last;
  // It holds every step since the run's first. Otherwise tracking it again starts from a checkpoint, and the
  // run's earlier tracks, or those in a gap, are not in it.
  bool whole = false;

  TimeSpan span() const { return {first.time_s, last.time_s}; }
};

// The site and the settings, from a step on. The first is what the run was opened with.
struct Revision {
  std::int64_t id = 0;
  std::optional<std::int64_t> step;  // nothing for the first
  std::shared_ptr<const Site> site;  // it always states its volume
  Settings settings;
};

// What happened in one or more whole seconds.
struct Activity {
  TimeSpan span;
  int steps = 0;
  int most_tracks = 0;
  double seeing_s = 0;  // for how long carving.min_cameras or more cameras could see
  SystemLoad load;      // the mean; only a live run has one
};

struct TrackSpan {
  std::uint32_t id = 0;
  TimeSpan span;
  std::string label;
};

// An alert's whole life.
struct AlertSpan {
  Alert alert;                     // as it opened, but with the worst level that it reached
  std::optional<double> closed_s;  // nothing where it was open to the end
  std::optional<std::chrono::system_clock::time_point> acknowledged;
};

enum class GapKind : std::uint8_t { kSteps, kPictures };

// What the recorder had to leave out. Tracking went on.
struct Gap {
  GapKind kind = GapKind::kSteps;
  TimeSpan span;
};

struct Bookmark {
  std::int64_t id = 0;
  double time_s = 0;
  std::string text;
};

}  // namespace voxwatch
