// Whether there is too much work, time to spare, or neither; and what the limit is. It has
// no clock but the readings'. One thread.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "core/control/reading.h"

namespace voxwatch {

enum class Limit : std::uint8_t { kProcessing, kBus, kDecoding };

struct Pressure {
  bool over = false;
  bool losing = false;  // over, and not merely slow: frames are being lost, or pile up
  bool calm = false;
  Limit limit = Limit::kProcessing;
  double load = 0;  // of what is busiest
  double lost_share = 0;
  std::string reason;
};

class PressureGauge {
 public:
  Pressure judge(const Reading& reading, std::span<const WorkerFacts> workers,
                 const AdaptiveSettings& settings);
  // A camera stalls while its background is carried to another scale or worker, which is no overload.
  void expect_stall(double now_s);

 private:
  double stall_ends_s_ = 0;
  double strain_ = 0;  // bad readings, less a little for each good one
};

}  // namespace voxwatch
