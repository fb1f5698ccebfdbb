// PixelToVoxelProjector's metadata.json: a list with a camera's pose for each image. Any thread.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/site/site.h"

namespace voxwatch {

inline constexpr double kMetadataFps = 30;  // it has no times

struct MetadataImage {
  int entry = 0;  // counted from 1
  int frame = 0;
  Pose pose;
  double field_of_view_deg = 60;
  std::string file;
  bool states_field_of_view = true;

  Intrinsics intrinsics(PictureSize size) const;
};

struct MetadataCamera {
  int index = 0;
  std::vector<MetadataImage> images;  // by frame
};

// By its start: a JSON list of objects, as no site file is.
bool is_metadata(std::string_view text);
bool is_metadata_file(const std::filesystem::path& file);

// Both throw InputError.
std::vector<MetadataCamera> parse_metadata(std::string_view text, const std::filesystem::path& file);
// The images lie beside the file. They tell each camera's size; where none can be read, `size` stands in.
Site metadata_site(std::string_view text, const std::filesystem::path& file, double fps = kMetadataFps,
                   std::optional<PictureSize> size = std::nullopt);

// The file has no times and any scale, so metres a second mean little. These settings let an object in the
// middle of the shared view cross a picture in about 64 frames. There are none where no view is shared.
std::vector<Assignment> metadata_settings(const Site& site);

// A site file, or a metadata.json. Throws InputError.
Site read_site_or_metadata(const std::filesystem::path& file);

// For messages: entries are counted from 1.
Place place_of_entry(const std::filesystem::path& file, int entry);

}  // namespace voxwatch
