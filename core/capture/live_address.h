// Which live sources can be read. Nothing here opens one. Any thread.
#pragma once

#include <cstdint>

#include "core/site/site.h"

namespace voxwatch {

enum class LiveProtocol : std::uint8_t { kRtsp, kHttpMjpeg, kV4l2 };

// Of a camera whose source is live. Throws InputError, with no password in it, where the address is of
// another kind or malformed, or the camera's clock cannot be a live camera's.
LiveProtocol live_protocol(const SiteCamera& camera);

}  // namespace voxwatch
