#include "ui/tracks/evidence.h"

#include <algorithm>
#include <cmath>

#include "core/compute/crop.h"
#include "ui/models/live_run.h"

namespace voxwatch::ui {
namespace {

bool is_silent(const CameraStatus& status, double time_s) {
  return status.state == CameraState::kWaiting || status.state == CameraState::kEnded ||
         status.state == CameraState::kFaulted || time_s - status.last_frame_time_s > kStaleS;
}

// A camera that cannot see is no evidence against a track.
QString why_no_blob(const CameraStatus& status, bool in_view, double time_s) {
  if (!in_view) return "outside";
  if (is_silent(status, time_s)) return "silent";
  return status.state == CameraState::kWatching ? "no blob" : "blind";
}

// The engine cuts close-ups only from frames to come. A paused or finished run still has its preview.
std::shared_ptr<const Preview> crop_of_preview(const Preview& preview, const Camera& camera,
                                               const TrackPoint& track) {
  constexpr double kLeastReachPx = 24;
  const auto seen = camera.project_with_gradients(track.position);
  if (!seen || !camera.in_picture(seen->pixel)) return nullptr;
  const double body_px = Box{{}, track.extent_m}.longest_side() * norm(seen->x_gradient);
  const auto reach =
      static_cast<int>(std::clamp<double>(0.6 * body_px, kLeastReachPx, kMaxPictureSide) / preview.binning) +
      1;
  const auto x = static_cast<int>(seen->pixel.x / preview.binning);
  const auto y = static_cast<int>(seen->pixel.y / preview.binning);
  const PictureView view{{preview.size, 16},
                         reinterpret_cast<const std::byte*>(preview.pixels.data()),
                         preview.size.width * sizeof(std::uint16_t)};
  std::optional<Preview> part = crop(view, {x - reach, y - reach, x + reach, y + reach}, 2 * reach + 1);
  if (!part) return nullptr;
  return std::make_shared<const Preview>(part->size, preview.binning, preview.bits, std::move(part->pixels),
                                         part->left * preview.binning, part->top * preview.binning);
}

Testimony testimony_of(const LiveRun& run, int index, const TrackPoint& track) {
  const Camera& camera = run.cameras()[index];
  const CameraStatus& status = run.snapshot().cameras[index];
  const double time_s = run.snapshot().fusion.time_s;
  Testimony testimony{.camera = QString::fromStdString(run.description().site->cameras[index].name),
                      .position = camera.pose().position};
  if (status.close_ups.track_id == track.id && !is_silent(status, time_s))
    testimony.crop = status.close_ups.track;
  if (!testimony.crop && status.preview && time_s - status.last_frame_time_s <= kSameMomentS) {
    testimony.crop = crop_of_preview(*status.preview, camera, track);
  }
  const auto blob = std::ranges::find(track.blobs, index, &TrackBlob::camera);
  if (blob == track.blobs.end()) {
    testimony.finding = why_no_blob(status, camera.sees(track.position), time_s);
    return testimony;
  }
  testimony.blob = *blob;
  testimony.ray = camera.ray(blob->pixel);
  testimony.finding = QString("%1 px").arg(blob->residual_px, 0, 'f', blob->residual_px < 10 ? 2 : 0);
  return testimony;
}

}  // namespace

QString Evidence::verdict() const {
  if (ended) return "ended; as it was last seen";
  return QString("%1, in %2 of %3 cameras")
      .arg(track.measured ? "measured" : "coasting")
      .arg(track.blobs.size())
      .arg(cameras.size());
}

QString Evidence::whereabouts() const {
  const auto& rows = track.covariance.rows;
  const double sigma_m = std::sqrt(std::max(0.0, rows[0].x + rows[1].y + rows[2].z));
  return QString("x %1  y %2  z %3 m, ± %4 m")
      .arg(track.position.x, 0, 'f', 1)
      .arg(track.position.y, 0, 'f', 1)
      .arg(track.position.z, 0, 'f', 1)
      .arg(sigma_m, 0, 'f', sigma_m < 0.01 ? 3 : 2);
}

std::optional<Evidence> gather_evidence(const LiveRun& run, const TrackHistory& history, std::uint32_t id) {
  const FusionResult& step = run.snapshot().fusion;
  const auto track = std::ranges::find(step.tracks, id, &TrackPoint::id);
  if (track == step.tracks.end()) return std::nullopt;
  Evidence evidence{.track = *track, .time_s = step.time_s, .flight = history.of(id)};
  for (int i = 0; i < std::ssize(run.cameras()); ++i)
    evidence.cameras.push_back(testimony_of(run, i, *track));
  return evidence;
}

QImage crop_image(const Preview& crop) {
  constexpr int kLeastSpan = 64;  // an empty sky is not stretched into its own noise
  if (crop.pixels.empty()) return {};
  const auto [darkest, brightest] = std::ranges::minmax(crop.pixels);
  const int span = std::max(kLeastSpan, brightest - darkest);
  const int black = (darkest + brightest - span) / 2;
  QImage image(crop.size.width, crop.size.height, QImage::Format_RGB32);
  std::ranges::transform(crop.pixels, reinterpret_cast<QRgb*>(image.bits()), [=](int value) {
    const int grey = std::clamp((value - black) * 255 / span, 0, 255);
    return qRgb(grey, grey, grey);
  });
  return image;
}

}  // namespace voxwatch::ui
