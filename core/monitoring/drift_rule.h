// Whether a camera has been bumped, or its clock has slipped, and what would mend it. It needs objects that
// two other cameras show as points. It goes by site time. One thread.
#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/monitoring/alert_book.h"
#include "core/monitoring/drift_samples.h"

namespace voxwatch {

class DriftRule {
 public:
  // `packets` has each camera's newest, or null. A change of a camera's rotation or clock starts afresh.
  void judge(const FusionResult& step, std::span<const std::shared_ptr<const MotionPacket>> packets,
             const Site& site, const Settings& settings, AlertBook& book);

 private:
  struct Watched {
    Mat3 camera_from_world;
    CameraClock clock;
    std::vector<DriftSample> samples;
    std::optional<DriftFit> usual;  // the first fit, where it lay within the tolerance
    std::deque<double> recent_px;   // how far its last verdicts were off, until they are known to be calm
    double wander_px = 0;           // the most that any earlier one was
    int calm_verdicts = 0;
    Drift first_bad;
    double bad_since_s = 0;
    int bad_verdicts = 0, good_verdicts = 0;  // in a row
  };
  struct Verdict {
    DriftFit fit;
    double off_px = 0;
    double excess = 0;    // above 1, it is off by more than its residuals can explain
    bool sudden = false;  // by far more than it has ever been
  };

  void follow(const Site& site, const Settings& settings, AlertBook& book);
  void take_samples(const FusionResult& step, std::span<const std::shared_ptr<const MotionPacket>> packets,
                    double tolerance_px);
  static std::optional<Verdict> verdict_on(Watched& camera, double time_s, double tolerance_px);
  static void count(Watched& camera, const Verdict& verdict, bool is_bad, double time_s);
  void give_verdicts(const Site& site, double time_s, double tolerance_px, AlertBook& book);

  std::vector<Watched> cameras_;
  std::vector<Witness> witnesses_;
  std::optional<std::uint64_t> revision_;
  std::optional<double> sampled_s_, judged_s_;
  std::size_t next_track_ = 0;
};

}  // namespace voxwatch
