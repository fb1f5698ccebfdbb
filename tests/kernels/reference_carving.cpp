#include "tests/kernels/reference_carving.h"

#include <algorithm>
#include <cmath>

#include "kernels/common/footprint.h"
#include "tests/kernels/grid.h"

namespace voxwatch {
namespace {

enum class Answer { kNoEvidence, kMaybeLater, kSilent, kMotion };

struct Reply {
  Answer answer = Answer::kNoEvidence;
  bool filled = false;
  float slack_m = 0;
};

int lit_in(const Grid<int>& mask, PixelBox box) {
  int lit = 0;
  for (int y = box.top; y <= std::min(box.bottom, mask.size.height - 1); ++y) {
    for (int x = box.left; x <= std::min(box.right, mask.size.width - 1); ++x) lit += mask.at(x, y);
  }
  return lit;
}

// What a pyramid sees: whole blocks, of the least power of two that goes into the box under six times.
PixelBox in_whole_blocks(PixelBox box) {
  int block = 1;
  while (std::max(box.right - box.left, box.bottom - box.top) >= 6 * block) block *= 2;
  return {box.left / block * block, box.top / block * block, (box.right / block + 1) * block - 1,
          (box.bottom / block + 1) * block - 1};
}

bool blinded(const CarveView& view, PixelBox box) {
  const auto [width, height] = view.mask.size();
  for (int row = box.top * 32 / height; row <= box.bottom * 32 / height; ++row) {
    for (int column = box.left * 32 / width; column <= box.right * 32 / width; ++column) {
      if ((view.blind.at(row) >> column) % 2 == 1) return true;
    }
  }
  return false;
}

Reply ask(const CarveView& view, const Grid<int>& mask, Vec3f centre_m, float edge_m) {
  const Footprint print =
      footprint(view.lens, view.camera_from_world, centre_m - view.position_m, edge_m / 2 + view.slack_m);
  if (print.coverage == Coverage::kNone) return {};
  const auto pixel = [&](float position_px, float margin_px) {
    const float binned = (position_px + 0.5F + margin_px) * (1 / static_cast<float>(view.binning));
    return static_cast<int>(std::floor(std::clamp(binned, -1e7F, 1e7F)));
  };
  const PixelBox reach{pixel(print.x_px.low, -view.tolerance_px), pixel(print.y_px.low, -view.tolerance_px),
                       pixel(print.x_px.high, view.tolerance_px), pixel(print.y_px.high, view.tolerance_px)};
  const PixelBox box{std::max(reach.left, 0), std::max(reach.top, 0),
                     std::min(reach.right, mask.size.width - 1),
                     std::min(reach.bottom, mask.size.height - 1)};
  if (box.left > box.right || box.top > box.bottom) return {};
  const bool whole = print.coverage == Coverage::kWholly && reach.left == box.left && reach.top == box.top &&
                     reach.right == box.right && reach.bottom == box.bottom;

  if (lit_in(mask, in_whole_blocks(box)) > 0) {
    return {Answer::kMotion,
            whole && lit_in(mask, box) == (box.right - box.left + 1) * (box.bottom - box.top + 1),
            view.slack_m + std::max(view.tolerance_px, 0.5F) * print.depth_m / view.lens.focal_px.x};
  }
  if (!view.silence_counts) return {};
  return {whole && !blinded(view, box) ? Answer::kSilent : Answer::kMaybeLater};
}

class Descent {
 public:
  explicit Descent(const CarveJob& job) : job_(job) {
    for (const CarveView& view : job.views) masks_.emplace_back(view.mask.size());
    for (const MaskRun& run : job.runs) {
      for (int x = run.first_x; x <= run.last_x; ++x) masks_.at(run.view).at(x, run.y) = 1;
    }
  }

  ReferenceCarving run() {
    const std::vector<Reply> unasked(job_.views.size(), {Answer::kMaybeLater});
    for (const Cell& seed : job_.seeds) split({seed.x, seed.y, seed.z, seed.level, 0}, unasked, 0);
    std::ranges::sort(leaves_);
    return {leaves_, std::ranges::max(splits_of_pass_)};
  }

 private:
  void split(Leaf cell, const std::vector<Reply>& replies, int pass) {
    for (std::uint32_t i = 0; i < 8; ++i) {
      visit({2 * cell.x + i % 2, 2 * cell.y + i / 2 % 2, 2 * cell.z + i / 4,
             static_cast<std::uint16_t>(cell.level + 1), 0},
            replies, pass);
    }
  }

  // `replies` are those about the cell's parent.
  void visit(Leaf cell, std::vector<Reply> replies, int pass) {
    const float edge_m = std::ldexp(job_.rule.root_edge_m, -cell.level);
    const Vec3f corner = Vector3<std::uint32_t>{cell.x, cell.y, cell.z}.as<float>() * edge_m;
    for (int axis = 0; axis < 3; ++axis) {
      if (corner[axis] >= job_.rule.volume_m[axis]) return;
    }
    int silent = 0;
    float slack_sum_m = 0;
    bool inside = true;
    for (std::size_t i = 0; i < replies.size(); ++i) {
      Reply& reply = replies[i];
      if (i >= 64 || reply.answer == Answer::kMotion || reply.answer == Answer::kMaybeLater) {
        reply = ask(job_.views[i], masks_[i], corner + Vec3f{edge_m / 2, edge_m / 2, edge_m / 2}, edge_m);
      }
      if (reply.answer == Answer::kMotion) ++cell.cameras;
      if (reply.answer == Answer::kSilent) ++silent;
      if (reply.answer == Answer::kMaybeLater || (reply.answer == Answer::kMotion && !reply.filled))
        inside = false;
      slack_sum_m += reply.slack_m;
    }
    const Quorum& quorum = job_.rule.quorum;
    const auto hits = static_cast<float>(cell.cameras);
    if (cell.cameras < quorum.least) return;
    if (cell.cameras < quorum.enough && hits < quorum.agreement * (hits + static_cast<float>(silent))) return;

    if (inside || edge_m * hits <= 2 * slack_sum_m || cell.level == kMaxCellLevel) {
      leaves_.push_back(cell);
    } else {
      ++splits_of_pass_.at(pass);
      split(cell, replies, pass + 1);
    }
  }

  CarveJob job_;
  std::vector<Grid<int>> masks_;
  std::vector<Leaf> leaves_;
  std::array<std::uint32_t, kMaxCellLevel> splits_of_pass_{};
};

}  // namespace

ReferenceCarving reference_carving(const CarveJob& job) {
  return Descent(job).run();
}

}  // namespace voxwatch
