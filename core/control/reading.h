// All that adaptive control knows of a run: what is fixed, and what was measured since the last reading.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/site/site.h"

namespace voxwatch {

struct CameraFacts {
  std::string name;
  CameraRole role = CameraRole::kTracking;
  double pixels = 0;  // 0 for a table of detections, which is no work
  int most_coarseness = 1;
  bool on_device = false;  // its frames are decoded on the first worker, and must stay there
};

struct WorkerFacts {
  std::string name, detail;
  bool is_gpu = false;
  bool standby = false;
};

struct CameraReading {
  bool working = true;  // it gives frames, or would if there were time
  int worker = 0;
  double load = 0;  // its share of that worker, smoothed
};

struct WorkerReading {
  double load = 0;  // smoothed
  bool failed = false;
  bool full = false;        // it had no room for a camera
  double waited_share = 0;  // of its frames, for a stream
  int most_streams_busy = 0;
};

struct Reading {
  double wall_s = 0;
  double site_time_s = 0;
  double latency_ms = 0;     // the worst
  double lost_share = 0;     // of the frames not given up, pushed out of full queues
  double fusion_load = 0;    // smoothed
  double decoding_load = 0;  // of the busiest live camera's decoder, smoothed
  std::optional<double> gpu_percent;
  std::vector<CameraReading> cameras;
  std::vector<WorkerReading> workers;
};

}  // namespace voxwatch
