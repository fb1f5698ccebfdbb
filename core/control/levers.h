// The controllers of scale, dropping, shedding and streams. Each holds one number, and moves it by the
// pressure and the time that it is given: the same readings give the same moves. One thread.
#pragma once

#include <functional>

#include "core/control/pressure.h"
#include "core/control/ratchet.h"

namespace voxwatch {

// What the machine has room for, by the forecast.
struct Room {
  double demand = 0;                 // the load with nothing given up
  std::function<bool(double)> fits;  // with the lever at that value
  bool tight = false;                // the work is being done, but with no time to make up for a hiccup
};

// The quick one: it holds the latency while the others catch up.
class DropController {
 public:
  // The mean share of frames to drop, at most `most`.
  double update(const Pressure& pressure, const Room& room, double most, double now_s);

 private:
  Ratchet ratchet_{{.yield_every_s = 0.1, .calm_s = 1, .recover_every_s = 1, .after_relapse_s = 10}};
  double rate_ = 0;
};

// A relapse bars recovery for a minute, so the scale reverses at most twice in one.
class QualityController {
 public:
  // `short_of_rate` while the target rate cannot be judged at this scale.
  double update(const Pressure& pressure, const Room& room, bool short_of_rate,
                const QualitySettings& settings, double now_s);

 private:
  Ratchet ratchet_{{.yield_every_s = 0.2, .calm_s = 2, .recover_every_s = 1, .after_relapse_s = 60}};
  double scale_ = 1, most_ = 1;
};

// The last resort. It sheds as many at once as leaves the others some room.
class ShedController {
 public:
  // How many cameras to shed, at most `most`, of `working`. `spent` once the other levers can give no more.
  int update(const Pressure& pressure, const Room& room, bool spent, int most, int working, double now_s);

 private:
  Ratchet ratchet_{{.yield_every_s = 0.5, .calm_s = 1, .recover_every_s = 1, .after_relapse_s = 30}};
  double unspent_s_ = 0, bearable_s_ = 0, roomy_s_ = 0;  // when it last was
  int count_ = 0;
};

// More streams while frames wait for one under pressure; fewer while some are never used.
class StreamController {
 public:
  explicit StreamController(int streams) : first_(streams), streams_(streams) {}

  int update(const Pressure& pressure, const WorkerReading& worker, const StreamSettings& settings,
             double now_s);

 private:
  Ratchet ratchet_{{.yield_every_s = 0.5, .calm_s = 10, .recover_every_s = 5, .after_relapse_s = 60}};
  int first_, streams_;
};

}  // namespace voxwatch
