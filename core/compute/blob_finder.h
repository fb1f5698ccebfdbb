// Groups lit pixels into blobs. It keeps its working space from frame to frame; one thread at a time.
#pragma once

#include <vector>

#include "core/compute/disjoint_sets.h"
#include "core/compute/motion_packet.h"
#include "core/settings/settings.h"
#include "kernels/common/motion_kernel.h"

namespace voxwatch {

class BlobFinder {
 public:
  // Sorts `lit`, and fills the packet's blobs and runs. A group with no peak, or too small, is left out.
  void find(std::vector<LitPixel>& lit, const MotionSettings& settings, MotionPacket& packet);

 private:
  struct Moments {
    double weight = 0, x = 0, y = 0;
    int pixels = 0;
    int strongest_q4 = 0;
    bool has_peak = false;
    int left = 0, top = 0, right = 0, bottom = 0;

    void add(const LitPixel& pixel);
    Blob blob(int binning) const;
  };

  void make_runs(const std::vector<LitPixel>& lit);
  void join_runs(int reach);
  void join_rows(std::size_t upper, std::size_t lower, int reach);

  std::vector<Run> runs_;
  std::vector<std::size_t> row_starts_;  // the first run of each row that has any, and then the end
  DisjointSets groups_;
  std::vector<Moments> moments_;  // at each group's first run
};

}  // namespace voxwatch
