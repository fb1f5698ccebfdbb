#include "core/engine/tables.h"

#include <format>
#include <iterator>

#include "core/scoring/spread.h"

namespace voxwatch {

std::string track_rows(const FusionResult& step) {
  std::string rows;
  const auto out = std::back_inserter(rows);
  const auto add = [&](Vec3 v) { std::format_to(out, ",{:.5f},{:.5f},{:.5f}", v.x, v.y, v.z); };
  // The width of a thin ellipsoid lies in the last digits of its correlations.
  const auto add_finely = [&](Vec3f v) { std::format_to(out, ",{:.7f},{:.7f},{:.7f}", v.x, v.y, v.z); };
  for (const TrackPoint& track : step.tracks) {
    const Spread spread = spread_of(track.covariance);
    std::format_to(out, "{:.6f},{}", step.time_s, track.id);
    add(track.position);
    add(track.velocity);
    add_finely(spread.sigma_m);
    std::format_to(out, ",{},{}", track.cameras, track.measured ? "measured" : "predicted");
    add(track.extent_m);
    add_finely(spread.correlation);
    rows += '\n';
  }
  return rows;
}

std::string detection_rows(const MotionPacket& packet, std::optional<PictureSize> picture) {
  const std::string sides = picture ? std::format("{},{}", picture->width, picture->height) : ",";
  std::string rows;
  for (const Blob& blob : packet.blobs) {
    const Vec2f size = blob.max_px - blob.min_px + Vec2f{1, 1};
    std::format_to(std::back_inserter(rows), "{:.6f},{:.3f},{:.3f},{:.0f},{:.0f},{:.0f},{:.1f},{}\n",
                   packet.source_time_s, blob.centre_px.x, blob.centre_px.y, size.x, size.y, blob.area_px,
                   blob.contrast, sides);
  }
  return rows;
}

}  // namespace voxwatch
