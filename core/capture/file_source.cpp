#include "core/capture/file_source.h"

#include <algorithm>
#include <cmath>
#include <format>

#include "core/capture/detections_source.h"
#include "core/capture/image_sequence.h"
#include "core/capture/image_source.h"
#include "core/capture/video_source.h"
#include "core/files/words.h"
#include "core/site/scaled_camera.h"
#include "core/site/source_address.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

void require_local_file(const SiteCamera& camera) {
  if (camera.source.empty()) throw InputError("there is no source");
  const Place place{shown_source(camera.source)};
  std::error_code unknown;
  if (!camera.node.empty() && !fs::exists(camera.source, unknown)) {
    throw InputError(place,
                     std::format("is on the node {}, and this command reads only files on this machine; "
                                 "put a copy of the footage at that path, or name one as the source",
                                 in_quotes(camera.node)));
  }
  if (is_live_source(camera.source)) {
    throw InputError(place, "is a live source, and this command reads only files");
  }
}

std::string size_text(PictureSize size) {
  return std::format("{} x {}", size.width, size.height);
}

// A lens with equal focal lengths, or with none yet, takes the pixels to be square.
void warn_of_oblong_pixels(const SiteCamera& camera, FootageSource& source) {
  const PictureSize found = source.info().format->size;
  const PictureSize played = source.played_size();
  if (is_scaled_copy(found, played) || !is_scaled_copy(found, camera.size.value_or(found))) return;
  if (camera.focal_px && std::abs(camera.focal_px->x / camera.focal_px->y - 1) > 0.02) return;
  source.notice(std::format(
      "{}: its pixels are not square: a player shows its {} as {}. Give that as the camera's size, or give "
      "focal lengths that differ",
      camera.source, size_text(found), size_text(played)));
}

void check_size(const SiteCamera& camera, FootageSource& source) {
  const PictureSize found = source.info().format->size;
  const std::string pictures = "its pictures are " + size_text(found);
  if (std::max(found.width, found.height) > kMaxPictureSide) {
    throw InputError(Place{camera.source},
                     std::format("{}; a side may be {} at most", pictures, kMaxPictureSide));
  }
  warn_of_oblong_pixels(camera, source);
  if (!camera.size || *camera.size == found) return;
  const auto fits = [&](PictureSize size) {
    return is_scaled_copy(size, found) || is_scaled_copy(size, source.played_size());
  };
  const auto [width, height] = *camera.size;
  if (!fits(*camera.size)) {
    throw InputError(
        Place{camera.source},
        std::format("{}, but the camera's size is [{}, {}]; size and calibration must describe {}", pictures,
                    width, height,
                    fits({height, width}) ? "the picture as a player shows it, after any rotation tag"
                                          : "this footage, or pictures of which it is a scaled copy"));
  }
  source.notice(scaled_copy_notice(camera.source, found, *camera.size));
}

std::unique_ptr<FrameSource> open_by_kind(const SiteCamera& camera, Decoding decoding) {
  const fs::path path = camera.source;
  std::error_code error;
  const bool is_folder = fs::is_directory(fs::status(path, error));
  if (error) throw InputError(Place{path}, "cannot be read: " + error.message());
  if (!is_folder && is_table_name(path)) return open_detections(path, camera.size);
  if (!is_folder && is_image_name(path))
    throw InputError(Place{path}, "is a single image; name the folder that holds them all");
  std::unique_ptr<FootageSource> source = !is_folder ? open_video(path, camera.fps, decoding)
                                          : camera.images.empty()
                                              ? open_images(path, camera.fps)
                                              : open_listed_images(path, camera.images, camera.fps);
  check_size(camera, *source);
  return source;
}

}  // namespace

std::unique_ptr<FrameSource> open_file_source(const SiteCamera& camera, Decoding decoding) {
  try {
    require_local_file(camera);
    return open_by_kind(camera, decoding);
  } catch (const InputError& error) {
    if (camera.source_place.origin.empty()) throw;
    throw InputError(camera.source_place, std::format("camera {}: {}", in_quotes(camera.name), error.what()));
  }
}

}  // namespace voxwatch
