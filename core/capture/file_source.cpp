#include "core/capture/file_source.h"

#include <algorithm>
#include <format>

#include "core/capture/detections_source.h"
#include "core/capture/image_sequence.h"
#include "core/capture/image_source.h"
#include "core/capture/video_source.h"
#include "core/files/words.h"
#include "core/site/source_address.h"

namespace voxwatch {
namespace {

namespace fs = std::filesystem;

void require_local_file(const SiteCamera& camera) {
  if (camera.source.empty()) throw InputError("there is no source");
  const Place place{shown_source(camera.source)};
  if (!camera.node.empty()) {
    throw InputError(place,
                     std::format("is on the node {}, and this command reads only files on this machine",
                                 in_quotes(camera.node)));
  }
  if (is_live_source(camera.source)) {
    throw InputError(place, "is a live source, and this command reads only files");
  }
}

bool is_table_name(const fs::path& file) {
  const std::string extension = lower_case(file.extension().string());
  return extension == ".csv" || extension == ".tsv" || extension == ".txt";
}

std::unique_ptr<FrameSource> open_by_kind(const SiteCamera& camera, Decoding decoding) {
  const fs::path path = camera.source;
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (error) throw InputError(Place{path}, "cannot be read: " + error.message());
  if (fs::is_directory(status) && !camera.images.empty())
    return open_listed_images(path, camera.images, camera.fps);
  if (fs::is_directory(status)) return open_images(path, camera.fps);
  if (is_table_name(path)) return open_detections(path, camera.size);
  if (is_image_name(path))
    throw InputError(Place{path}, "is a single image; name the folder that holds them all");
  return open_video(path, camera.fps, decoding);
}

void require_size(const SiteCamera& camera, PictureSize found) {
  const std::string pictures = std::format("its pictures are {} x {}", found.width, found.height);
  if (std::max(found.width, found.height) > kMaxPictureSide) {
    throw InputError(Place{camera.source},
                     std::format("{}; a side may be {} at most", pictures, kMaxPictureSide));
  }
  if (!camera.size || *camera.size == found) return;
  const bool turned = *camera.size == PictureSize{found.height, found.width};
  throw InputError(
      Place{camera.source},
      std::format("{}, but the camera's size is [{}, {}]; size and calibration must describe {}", pictures,
                  camera.size->width, camera.size->height,
                  turned ? "the picture as a player shows it, after any rotation tag" : "this footage"));
}

}  // namespace

std::unique_ptr<FrameSource> open_file_source(const SiteCamera& camera, Decoding decoding) {
  try {
    require_local_file(camera);
    std::unique_ptr<FrameSource> source = open_by_kind(camera, decoding);
    if (const auto& format = source->info().format) require_size(camera, format->size);
    return source;
  } catch (const InputError& error) {
    if (camera.source_place.origin.empty()) throw;
    throw InputError(camera.source_place, std::format("camera {}: {}", in_quotes(camera.name), error.what()));
  }
}

}  // namespace voxwatch
