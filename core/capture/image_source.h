// A folder of images as a source: the nth, counted from 0, is at n / fps. An image that is missing or cannot
// be decoded gives a notice and keeps its place in time; one of another size or depth is an error.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>

#include "core/capture/footage_source.h"
#include "core/site/site.h"

namespace voxwatch {

// Throws InputError, also where there is no `fps`.
std::unique_ptr<FootageSource> open_images(const std::filesystem::path& folder, std::optional<double> fps);

// The same for images that are listed with their times. There must be one or more.
std::unique_ptr<FootageSource> open_listed_images(const std::filesystem::path& folder,
                                                  std::span<const TimedImage> images,
                                                  std::optional<double> fps);

// One image, in grey. Throws InputError.
Picture read_image(const std::filesystem::path& file);

}  // namespace voxwatch
