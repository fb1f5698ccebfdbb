// Reads the load of the cores that this process may use, and its memory, from /proc. One thread.
#pragma once

#include <sched.h>

#include <filesystem>

#include "core/monitoring/system_load.h"

namespace voxwatch {

class CpuProbe {
 public:
  explicit CpuProbe(std::filesystem::path proc = "/proc");

  // The load is that since an earlier call, so the first gives none.
  void read_into(SystemLoad& load);

 private:
  struct Ticks {
    double busy = 0, all = 0;
    int cores = 0;
  };

  Ticks read_ticks() const;
  std::optional<double> read_resident_bytes() const;

  std::filesystem::path proc_;
  cpu_set_t allowed_{};
  std::optional<Ticks> before_;
  std::optional<double> percent_;
};

}  // namespace voxwatch
