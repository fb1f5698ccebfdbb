#include "core/engine/close_up.h"

#include <algorithm>

#include "core/compute/crop.h"

namespace voxwatch {
namespace {

std::shared_ptr<const Preview> cut(const std::optional<CropRequest>& request, PictureView frame) {
  std::optional<Preview> preview = request ? crop(frame, request->box, request->most_side_px) : std::nullopt;
  return preview ? std::make_shared<const Preview>(std::move(*preview)) : nullptr;
}

// Round where the track should be by now, with room for a body.
std::optional<CropRequest> crop_of_track(const TrackPoint& track, double ahead_s, int index,
                                         const Camera& camera) {
  constexpr double kLeastReachPx = 24;
  constexpr int kMostSidePx = 192;
  const auto seen = camera.project_with_gradients(track.position + track.velocity * ahead_s);
  if (!seen || !camera.in_picture(seen->pixel)) return std::nullopt;
  const double body_px = Box{{}, track.extent_m}.longest_side() * norm(seen->x_gradient);
  const auto reach = static_cast<int>(std::clamp<double>(0.6 * body_px, kLeastReachPx, kMaxPictureSide));
  const auto x = static_cast<int>(std::lround(seen->pixel.x));
  const auto y = static_cast<int>(std::lround(seen->pixel.y));
  return CropRequest{index, {x - reach, y - reach, x + reach, y + reach}, kMostSidePx};
}

}  // namespace

CropOrders crops_wanted(const ControlState& controls, int index, const Camera& camera, double time_s) {
  CropOrders orders;
  const Inspection& inspection = controls.inspection;
  if (inspection.crop && inspection.crop->camera == index) orders.region = inspection.crop;
  if (controls.inspected && controls.inspected->id == inspection.track) {
    orders.track = crop_of_track(*controls.inspected, time_s - controls.inspected_s, index, camera);
    orders.track_id = controls.inspected->id;
  }
  return orders;
}

CloseUps close_ups(const CropOrders& orders, PictureView frame) {
  return {cut(orders.region, frame), cut(orders.track, frame), orders.track_id};
}

}  // namespace voxwatch
