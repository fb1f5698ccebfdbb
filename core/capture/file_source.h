// Opens a video, a folder of images or a table of detections, whichever the path names.
#pragma once

#include <memory>

#include "core/capture/frame_source.h"
#include "core/site/site.h"

namespace voxwatch {

// Throws InputError, with the place in the site file, where the source is missing or unreadable, or its
// pictures are neither of the camera's size nor a scaled copy of it. A scaled copy gives a notice and keeps
// its own size: see core/site/scaled_camera.h.
std::unique_ptr<FrameSource> open_file_source(const SiteCamera& camera, Decoding decoding = {});

}  // namespace voxwatch
