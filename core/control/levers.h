// The controllers of scale, dropping, shedding and streams. Each holds one number, and moves it by the
// pressure and the time that it is given: the same readings give the same moves. One thread.
#pragma once

#include "core/control/pressure.h"
#include "core/control/ratchet.h"

namespace voxwatch {

// The quick one: it holds the latency while the others catch up.
class DropController {
 public:
  // The mean share of frames to drop, at most `most`.
  double update(const Pressure& pressure, double most, double now_s);

 private:
  Ratchet ratchet_{{.yield_every_s = 0.1, .calm_s = 1, .recover_every_s = 0.5, .after_relapse_s = 10}};
  double rate_ = 0;
};

// A relapse bars recovery for a minute, so the scale reverses at most twice in one.
class QualityController {
 public:
  // `short_of_rate` while fewer frames are judged than the target rate asks.
  double update(const Pressure& pressure, bool short_of_rate, bool may_recover,
                const QualitySettings& settings, double now_s);

 private:
  Ratchet ratchet_{{.yield_every_s = 0.2, .calm_s = 2, .recover_every_s = 1, .after_relapse_s = 60}};
  double scale_ = 1, most_ = 1;
};

// The last resort.
class ShedController {
 public:
  // How many cameras to shed, at most `most`, of `working`. `spent` once the other levers can give no more.
  int update(const Pressure& pressure, bool spent, int most, int working, double now_s);

 private:
  Ratchet ratchet_{{.yield_every_s = 0.2, .calm_s = 2, .recover_every_s = 1, .after_relapse_s = 30}};
  double bearable_s_ = 0;  // when it last was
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
