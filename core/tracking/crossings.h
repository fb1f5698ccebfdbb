// Carves a crowd. Among hundreds of blobs every coarse cell of an octree holds motion, and splitting them all
// is most of its work. So here only the smallest cells are judged, and only those where two cameras' rays
// cross. It spreads its work over threads; the result does not depend on how.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "core/tracking/carver.h"

namespace voxwatch {

struct CrossingRule {
  Quorum quorum;
  // Where it is not empty: by how many cameras see a cell, how many must hold motion in it besides.
  std::vector<int> needed;
  float least_sigmas = 0;  // weaker blobs are passed over
  int pairs = 0;           // of cameras, to be crossed
};

class Crossings {
 public:
  Crossings(std::span<const Witness> witnesses, const Box& volume);

  // Of the newest frames' unexplained blobs. Pairs take turns from one call to the next, so a place that few
  // cameras see is searched less often. Past carving.max_cells it leaves the rest for a later turn, and says
  // so.
  Carving carve(std::span<const Witness> witnesses, const CrossingRule& rule, const Settings& settings);

  int pair_count() const { return static_cast<int>(pairs_.size()); }

  void carry(StateArchive& archive);

 private:
  Box volume_;
  std::vector<std::pair<int, int>> pairs_;
  std::size_t next_pair_ = 0;
  std::uint32_t turn_ = 0;
};

}  // namespace voxwatch
