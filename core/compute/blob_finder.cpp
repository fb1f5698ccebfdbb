#include "core/compute/blob_finder.h"

#include <algorithm>
#include <cstdlib>

namespace voxwatch {

void BlobFinder::Moments::add(const LitPixel& pixel) {
  // Squared contrast is close to a matched filter, and hardly feels where the threshold cuts the rim.
  const double pixel_weight = 1 + static_cast<double>(pixel.contrast_q4) * pixel.contrast_q4;
  weight += pixel_weight;
  x += pixel_weight * pixel.x;
  y += pixel_weight * pixel.y;
  if (std::abs(pixel.contrast_q4) > std::abs(strongest_q4)) strongest_q4 = pixel.contrast_q4;
  has_peak = has_peak || pixel.peak;
  if (pixels++ == 0) {
    left = pixel.x;
    top = pixel.y;
  }
  left = std::min<int>(left, pixel.x);
  right = std::max<int>(right, pixel.x);
  bottom = pixel.y;
}

Blob BlobFinder::Moments::blob(int binning) const {
  const auto unbinned = [&](double binned_x, double binned_y, double inset) {
    return Vec2f{static_cast<float>(binned_x * binning + inset),
                 static_cast<float>(binned_y * binning + inset)};
  };
  return {.centre_px = unbinned(x / weight, y / weight, (binning - 1) / 2.0),
          .min_px = unbinned(left, top, 0),
          .max_px = unbinned(right, bottom, binning - 1),
          .area_px = static_cast<float>(pixels * binning * binning),
          .contrast = static_cast<float>(strongest_q4) / 16};
}

void BlobFinder::find(std::vector<LitPixel>& lit, const MotionSettings& settings, MotionPacket& packet) {
  std::ranges::sort(lit, {},
                    [](const LitPixel& pixel) { return (static_cast<unsigned>(pixel.y) << 16) | pixel.x; });
  make_runs(lit);
  join_runs(1 + settings.merge_px / settings.binning);

  moments_.assign(runs_.size(), {});
  auto pixel = lit.begin();
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    Moments& moments = moments_[groups_.find(i)];
    for (int x = runs_[i].first_x; x <= runs_[i].last_x; ++x) moments.add(*pixel++);
  }

  packet.runs.reserve(runs_.size());
  for (std::size_t i = 0; i < runs_.size(); ++i) {
    const std::size_t first = groups_.find(i);
    const Moments& moments = moments_[first];
    if (!moments.has_peak || moments.pixels * settings.binning * settings.binning < settings.min_area_px)
      continue;
    if (first == i) {
      runs_[i].blob = packet.blobs.size();
      packet.blobs.push_back(moments.blob(settings.binning));
    }
    runs_[i].blob = runs_[first].blob;
    packet.runs.push_back(runs_[i]);
  }
}

void BlobFinder::make_runs(const std::vector<LitPixel>& lit) {
  runs_.clear();
  row_starts_.clear();
  for (const LitPixel& pixel : lit) {
    const bool new_row = runs_.empty() || runs_.back().y != pixel.y;
    if (new_row) row_starts_.push_back(runs_.size());
    if (new_row || runs_.back().last_x + 1 != pixel.x) runs_.push_back({pixel.y, pixel.x, pixel.x});
    runs_.back().last_x = pixel.x;
  }
  row_starts_.push_back(runs_.size());
}

void BlobFinder::join_runs(int reach) {
  groups_.reset(runs_.size());
  for (std::size_t row = 0; row + 1 < row_starts_.size(); ++row) {
    for (std::size_t i = row_starts_[row] + 1; i < row_starts_[row + 1]; ++i) {
      if (runs_[i].first_x - runs_[i - 1].last_x <= reach) groups_.join(i - 1, i);
    }
    const int y = runs_[row_starts_[row]].y;
    for (std::size_t above = row; above > 0 && y - runs_[row_starts_[above - 1]].y <= reach; --above) {
      join_rows(above - 1, row, reach);
    }
  }
}

void BlobFinder::join_rows(std::size_t upper, std::size_t lower, int reach) {
  std::size_t first = row_starts_[upper];
  const std::size_t end = row_starts_[upper + 1];
  for (std::size_t i = row_starts_[lower]; i < row_starts_[lower + 1]; ++i) {
    while (first < end && runs_[first].last_x + reach < runs_[i].first_x) ++first;
    for (std::size_t j = first; j < end && runs_[j].first_x <= runs_[i].last_x + reach; ++j)
      groups_.join(i, j);
  }
}

}  // namespace voxwatch
