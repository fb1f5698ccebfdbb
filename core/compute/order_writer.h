// Turns hints and phantoms into the orders that a motion kernel takes. One thread at a time.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/compute/guidance.h"
#include "core/compute/motion_packet.h"
#include "kernels/common/motion_kernel.h"

namespace voxwatch {

class OrderWriter {
 public:
  OrderWriter(PictureSize judged, int binning) : size_(judged), binning_(binning) {}

  void rescale(PictureSize judged, int binning) {
    size_ = judged;
    binning_ = binning;
    phantoms_.clear();
  }

  // What the frame just judged held: the next repairs take these out of the model.
  void remember(std::span<const Blob> blobs, std::span<const Patch> phantoms);

  // Valid until the next call. Hints past the kernel's limits are ignored, the last first.
  MotionOrders write(std::span<const Hint> hints, float listed_sigmas);

 private:
  std::optional<Patch> pixels_in(Vec2f min_px, Vec2f max_px, int margin) const;
  std::optional<Patch> held_box(const Hint& hint) const;
  Patch with_rim(const Patch& box) const;
  void merge_overlaps();

  PictureSize size_;
  int binning_;
  std::vector<Blob> blobs_;
  float tallest_px_ = 0;
  std::vector<Patch> phantoms_;
  std::vector<Repair> repairs_;
  std::vector<CloseLook> looks_;
};

}  // namespace voxwatch
