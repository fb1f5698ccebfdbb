// What adaptive control has decided, and why. Immutable once it is published, so any thread may read it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace voxwatch {

struct CameraRegime {
  int worker = 0;
  int coarseness = 1;    // its pictures are judged at 1 / this of their scale
  double drop_rate = 0;  // the share of the steps whose frames it leaves out
  bool shed = false;
  int times_shed = 0;
  int rank = 0;  // 0 for the least valuable cameras, and 1 more for each priority above theirs
  bool is_priority = false;
  bool movable = true;  // false for a table, and for frames that are decoded on a GPU
  bool pinned = false;
  double load = 0;  // its share of its worker
};

// A GPU, or the CPU.
struct WorkerRegime {
  std::string name, detail;
  bool standby = false;  // it takes only cameras that are pinned to it, or whose worker has failed
  bool failed = false;
  double load = 0;  // 0 to 1
  std::optional<int> streams;
};

enum class Lever : std::uint8_t { kScale, kDropping, kShedding, kStreams, kBalance };

struct Decision {
  std::uint64_t number = 0;  // from 1 in each run
  double time_s = 0;         // site time
  Lever lever = Lever::kScale;
  std::string what, why;
};

struct Regime {
  std::vector<CameraRegime> cameras;  // in the site's order
  std::vector<WorkerRegime> workers;
  double scale = 1;                 // the mean of the cameras'
  double drop_rate = 0;             // likewise, of those that are not shed
  std::string given_up;             // in words; empty while nothing is
  std::vector<Decision> decisions;  // the newest few, oldest first

  // Whether that camera leaves out its frames of that step. Cameras take turns, so that no step loses more
  // of them than the sum of their rates, rounded up.
  bool drops(int camera, std::int64_t step) const;
};

}  // namespace voxwatch
