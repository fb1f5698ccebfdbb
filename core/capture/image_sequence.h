// Decides which files of a folder are its frames, and in what order. It opens none of them. Any thread.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace voxwatch {

struct ImageSequence {
  std::vector<std::filesystem::path> files;  // in natural order: 2 before 10
  std::vector<std::string> doubts;           // images passed over, and gaps or restarts in the numbering
  std::vector<std::int64_t> places;          // of each file, in frames from the first; a missing one counts
};

// By its extension: PNG, TIFF, JPEG, PGM, PPM or BMP.
bool is_image_name(const std::filesystem::path& file);

// The last run of digits in its name, such as 17 in cam2_0017.png. 0 where that is too long for a number.
std::optional<std::int64_t> last_number(const std::filesystem::path& file);

// Takes the folder's commonest kind of image; where most names hold a number, only those that do; and where
// nearly all differ in their numbers alone, only those.
// Throws InputError where the folder cannot be read, or holds no image.
ImageSequence list_images(const std::filesystem::path& folder);

}  // namespace voxwatch
