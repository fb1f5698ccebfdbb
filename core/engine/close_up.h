// The crops that an inspection asks of one camera's frame. Any thread.
#pragma once

#include "core/engine/controls.h"
#include "core/engine/snapshot.h"

namespace voxwatch {

struct CropOrders {
  std::optional<CropRequest> region, track;
  std::uint32_t track_id = 0;

  friend bool operator==(const CropOrders&, const CropOrders&) = default;
};

// `time_s` is the frame's site time.
CropOrders crops_wanted(const ControlState& controls, int index, const Camera& camera, double time_s);
CloseUps close_ups(const CropOrders& orders, PictureView frame);

}  // namespace voxwatch
