// A grabber's camera as the engine reads it: a file that waits for its grabber, or a LiveSource.
// One thread reads; any thread may interrupt.
#pragma once

#include <memory>

#include "core/capture/frame_source.h"
#include "core/site/site.h"

namespace voxwatch::raw {

class Inlet;

std::unique_ptr<FrameSource> source_of(std::shared_ptr<Inlet> inlet);

// For a grabber's camera whose source is a table.
InputError no_pictures_error(const SiteCamera& camera);

}  // namespace voxwatch::raw
