// Judges one cell against the cameras' masks, for host and device.
#pragma once

#include <cstdint>

#include "kernels/common/carve_kernel.h"
#include "kernels/common/footprint.h"

namespace voxwatch {

enum class Testimony : std::uint8_t {
  kNone,       // it cannot see the cell, or its silence says nothing
  kUndecided,  // no motion, but it sees only a part: it may see all of a child
  kSilent,
  kMotion,
};

struct ViewOfCell {
  Testimony testimony = Testimony::kNone;
  PixelBox box;
  bool whole = false;
  float slack_m = 0;  // all that the footprint was widened by, at the cell's distance
};

constexpr bool is_blinded(const CarveView& view, PixelBox box) {
  const PictureSize size = view.mask.size();
  MaskWord blind = 0;
  for (int y = box.top * kBlindGridSide / size.height; y <= box.bottom * kBlindGridSide / size.height; ++y) {
    blind |= view.blind[y];
  }
  return blind != 0 && (blind & span_in_word(0, box.left * kBlindGridSide / size.width,
                                             box.right * kBlindGridSide / size.width)) != 0;
}

VOXWATCH_HOST_DEVICE inline ViewOfCell view_cell(const CarveView& view, const MaskWord* words, Vec3f centre_m,
                                                 float edge_m) {
  const Footprint print =
      footprint(view.lens, view.camera_from_world, centre_m - view.position_m, edge_m / 2 + view.slack_m);
  if (print.coverage == Coverage::kNone) return {};

  const float scale = 1 / static_cast<float>(view.binning);
  const auto in_mask = [&](Interval px) {
    return Interval{(px.low + 0.5F - view.tolerance_px) * scale,
                    (px.high + 0.5F + view.tolerance_px) * scale};
  };
  const Interval x = in_mask(print.x_px);
  const Interval y = in_mask(print.y_px);
  const auto width = static_cast<float>(view.mask.size().width);
  const auto height = static_cast<float>(view.mask.size().height);
  if (!(x.high >= 0 && y.high >= 0 && x.low < width && y.low < height)) return {};

  ViewOfCell seen;
  seen.box = {static_cast<int>(std::max(x.low, 0.0F)), static_cast<int>(std::max(y.low, 0.0F)),
              static_cast<int>(std::min(x.high, width - 1)), static_cast<int>(std::min(y.high, height - 1))};
  seen.whole =
      print.coverage == Coverage::kWholly && x.low >= 0 && y.low >= 0 && x.high < width && y.high < height;
  if (view.mask.any(words, seen.box)) {
    seen.testimony = Testimony::kMotion;
    seen.slack_m = view.slack_m + std::max(view.tolerance_px, 0.5F) * print.depth_m / view.lens.focal_px.x;
  } else if (view.silence_counts) {
    seen.testimony = seen.whole && !is_blinded(view, seen.box) ? Testimony::kSilent : Testimony::kUndecided;
  }
  return seen;
}

enum class Verdict : std::uint8_t { kEmpty, kSplit, kLeaf };

struct JudgedCell {
  Verdict verdict = Verdict::kEmpty;
  Cell cell{};
  int cameras = 0;

  constexpr Leaf leaf() const {
    return {cell.x, cell.y, cell.z, cell.level, static_cast<std::uint16_t>(cameras)};
  }
};

// `child` runs from 0 to 7.
VOXWATCH_HOST_DEVICE inline JudgedCell judge_child(const CarveRule& rule, const CarveView* views,
                                                   int view_count, const MaskWord* words, const Cell& parent,
                                                   unsigned child) {
  Cell cell{parent.x * 2 + (child & 1),
            parent.y * 2 + ((child >> 1) & 1),
            parent.z * 2 + (child >> 2),
            static_cast<std::uint16_t>(parent.level + 1),
            parent.silent,
            parent.settled};
  const float edge_m = rule.edge_m(cell.level);
  const Vec3f corner = Vector3<std::uint32_t>{cell.x, cell.y, cell.z}.as<float>() * edge_m;
  if (corner.x >= rule.volume_m.x || corner.y >= rule.volume_m.y || corner.z >= rule.volume_m.z) return {};
  const Vec3f centre = corner + Vec3f{edge_m, edge_m, edge_m} * 0.5F;

  int hits = 0;
  int silent = cell.silent;
  float slack_sum_m = 0;
  bool inside = true;  // a split would change nothing
  for (int i = 0; i < view_count; ++i) {
    const std::uint64_t bit = i < 64 ? std::uint64_t{1} << i : 0;
    if ((cell.settled & bit) != 0) continue;
    const ViewOfCell seen = view_cell(views[i], words, centre, edge_m);
    if (seen.testimony == Testimony::kMotion) {
      ++hits;
      slack_sum_m += seen.slack_m * views[i].coarseness;
      inside = inside && seen.whole && views[i].mask.all(words, seen.box);
    } else if (seen.testimony == Testimony::kUndecided) {
      inside = false;
    } else {
      cell.settled |= bit;
      if (seen.testimony == Testimony::kSilent) ++silent;
      if (seen.testimony == Testimony::kSilent && bit != 0) ++cell.silent;
      if (!rule.quorum.met(hits + view_count - 1 - i, silent)) return {};
    }
  }
  if (!rule.quorum.met(hits, silent)) return {};
  const bool fine_enough =
      edge_m * static_cast<float>(hits) <= 2 * slack_sum_m || cell.level >= kMaxCellLevel;
  return {inside || fine_enough ? Verdict::kLeaf : Verdict::kSplit, cell, hits};
}

}  // namespace voxwatch
