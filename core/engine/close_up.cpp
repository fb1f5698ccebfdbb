#include "core/engine/close_up.h"

#include <algorithm>

#include "core/compute/crop.h"

namespace voxwatch {
namespace {

std::shared_ptr<const Preview> shared(std::optional<Preview> preview) {
  return preview ? std::make_shared<const Preview>(std::move(*preview)) : nullptr;
}

// Round where the track should be by now, with room for a body.
std::optional<Preview> crop_of_track(const TrackPoint& track, double ahead_s, const Camera& camera,
                                     PictureView frame) {
  constexpr double kLeastReachPx = 24;
  constexpr int kMostSidePx = 192;
  const auto seen = camera.project_with_gradients(track.position + track.velocity * ahead_s);
  if (!seen || !camera.in_picture(seen->pixel)) return std::nullopt;
  const double body_px = Box{{}, track.extent_m}.longest_side() * norm(seen->x_gradient);
  const auto reach = static_cast<int>(std::clamp<double>(0.6 * body_px, kLeastReachPx, kMaxPictureSide));
  const auto x = static_cast<int>(std::lround(seen->pixel.x));
  const auto y = static_cast<int>(std::lround(seen->pixel.y));
  return crop(frame, {x - reach, y - reach, x + reach, y + reach}, kMostSidePx);
}

}  // namespace

CloseUps close_ups(const ControlState& controls, int index, const Camera& camera, PictureView frame,
                   double time_s) {
  CloseUps cut;
  const auto& [track, region] = controls.inspection;
  if (region && region->camera == index) cut.region = shared(crop(frame, region->box, region->most_side_px));
  if (controls.inspected && controls.inspected->id == track) {
    cut.track = shared(crop_of_track(*controls.inspected, time_s - controls.inspected_s, camera, frame));
    cut.track_id = *track;
  }
  return cut;
}

}  // namespace voxwatch
