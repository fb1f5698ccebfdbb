#include "core/calibration/footage_reader.h"

#include <algorithm>
#include <atomic>
#include <format>
#include <future>

#include "core/capture/live_source.h"
#include "core/engine/detector.h"
#include "core/engine/inputs.h"
#include "core/files/words.h"
#include "core/site/scaled_camera.h"
#include "core/site/source_address.h"

namespace voxwatch::calibration {
namespace {

PictureSize size_of(const SiteCamera& camera, const FrameSource* source) {
  if (camera.size) return *camera.size;
  if (source != nullptr && source->info().format) return source->info().format->size;
  throw InputError(
      camera.place,
      std::format("camera {} needs a size, as in size: [1920, 1080], since it has no pictures to tell it",
                  in_quotes(camera.name)));
}

struct Reading {
  std::unique_ptr<FrameSource> source;
  std::atomic<double> share = 0;
  std::vector<std::string> notices;
};

Footage read_camera(const SiteCamera& camera, Reading& reading, const Backend& backend,
                    const Settings& settings, std::optional<double> duration_s) {
  const SourceInfo info = reading.source->info();
  const double length_s =
      std::min(duration_s.value_or(kMaxTimeS), info.last_time_s.value_or(kMaxTimeS) - info.first_time_s);
  // Masks, landmarks and the result are in the pixels of the camera's size, also for a scaled copy.
  const PictureSize size = size_of(camera, reading.source.get());
  const PictureSize filmed = info.format ? info.format->size : size;
  std::vector<FramePoints> frames;
  const auto take = [&](const MotionPacket& packet, std::span<const std::string> notices) {
    reading.notices.insert(reading.notices.end(), notices.begin(), notices.end());
    const double read_s = frames.empty() ? 0 : packet.source_time_s - frames.front().source_time_s;
    if (duration_s && read_s > *duration_s) return false;
    FramePoints& frame = frames.emplace_back(packet.source_time_s);
    for (const Blob& blob : packet.blobs) {
      const Vec2 point = scaled_pixel({blob.centre_px.x, blob.centre_px.y}, filmed, size);
      if (std::ranges::none_of(camera.masks, [&](const Polygon& mask) { return contains(mask, point); }))
        frame.points.push_back(point);
    }
    reading.share = length_s > 0 ? std::min(read_s / length_s, 1.0) : 0;
    return true;
  };
  try {
    std::ranges::move(detect_motion(camera.name, *reading.source, backend, settings, take),
                      std::back_inserter(reading.notices));
  } catch (const InputError& fault) {
    if (frames.empty()) throw;
    reading.notices.emplace_back(fault.what());  // what came before it is still worth having
  }
  reading.source.reset();
  reading.share = 1;
  return follow(frames, size);
}

}  // namespace

PictureSize picture_size(const SiteCamera& camera) {
  const LiveSettings live;
  return size_of(camera,
                 camera.size || camera.source.empty() ? nullptr : open_source(camera, {}, &live).get());
}

std::unique_ptr<FrameSource> open_footage(const SiteCamera& camera, std::optional<double> duration_s,
                                          Decoding decoding, const LiveSettings& live) {
  if (camera.source.empty())
    throw InputError(camera.place, std::format("camera {} has no source", in_quotes(camera.name)));
  if (is_live_source(camera.source) && !duration_s) {
    throw InputError(
        camera.source_place,
        std::format("camera {} is live; say with --duration for how long to watch", in_quotes(camera.name)));
  }
  return open_source(camera, decoding, &live);
}

std::vector<Footage> read_footage(const Site& site, const Settings& settings,
                                  std::optional<double> duration_s, const Progress& progress,
                                  std::vector<std::string>& warnings) {
  const std::size_t count = site.cameras.size();
  const std::unique_ptr<Backend> backend = open_backend(settings);
  std::vector<Reading> readings(count);
  for (std::size_t i = 0; i < count; ++i) {
    const SiteCamera& camera = site.cameras[i];
    if (camera.moves())
      throw InputError(camera.place,
                       std::format("camera {} moves; only cameras that stand still can be calibrated",
                                   in_quotes(camera.name)));
    readings[i].source = open_footage(camera, duration_s,
                                      decoding_for(settings, *backend, std::ssize(readings)), settings.live);
    size_of(camera, readings[i].source.get());
  }
  // All at once, since live cameras must watch the same flight.
  const auto origin = LiveSource::Instant::clock::now();
  for (const Reading& reading : readings) {
    if (auto* camera = dynamic_cast<LiveSource*>(reading.source.get())) camera->set_origin(origin);
  }
  std::vector<std::future<Footage>> running;
  running.reserve(count);
  for (std::size_t i = 0; i < count; ++i) {
    running.push_back(std::async(std::launch::async, [&, i] {
      return read_camera(site.cameras[i], readings[i], *backend, settings, duration_s);
    }));
  }
  std::vector<Footage> footage;
  for (std::size_t i = 0; i < count; ++i) {
    do {
      double done = 0;
      for (const Reading& reading : readings) done += reading.share;
      progress(done / static_cast<double>(count), "Finding what moves in " + in_quotes(site.cameras[i].name));
    } while (running[i].wait_for(std::chrono::milliseconds(500)) != std::future_status::ready);
    footage.push_back(running[i].get());
    std::ranges::move(readings[i].notices, std::back_inserter(warnings));
  }
  return footage;
}

}  // namespace voxwatch::calibration
