// A node that judges nothing: it reads its cameras, and sends their pictures whole to the engine.
#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>

#include "core/capture/frame_source.h"
#include "core/site/site.h"

namespace voxwatch {

// Any thread may call it, and again for a file that must start afresh.
using SourceOpener = std::function<std::unique_ptr<FrameSource>(const SiteCamera&)>;

// Seeks the engine for as long as it takes, and again whenever it is lost. Returns when it is stopped or, if
// it has only files, when the engine's run is over. Two calls of `tell` never overlap. `open` stands in for
// the sources that the site names. Throws InputError for what the user can mend.
void run_grabber(const Site& site, const Settings& settings, const std::string& name,
                 const std::stop_token& stop, const std::function<void(const std::string&)>& tell,
                 SourceOpener open = {});

}  // namespace voxwatch
