// Whether there is too much work, too little to fill the machine, or neither; and what the limit is. It has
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
  bool losing = false;  // over, and not merely slow: frames are being lost
  bool slack = false;
  Limit limit = Limit::kProcessing;
  double load = 0;  // of what is busiest
  std::string reason;
};

class PressureGauge {
 public:
  Pressure judge(const Reading& reading, std::span<const WorkerFacts> workers,
                 const AdaptiveSettings& settings);

 private:
  double strain_ = 0;  // bad readings, less a little for each good one
};

}  // namespace voxwatch
