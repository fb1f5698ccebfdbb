// What a recording must not hold: passwords, and the outlets, whose addresses are often secrets themselves.
// They are left out on reading too, so that no recording can make this machine send or run anything. Pure
// functions, for any thread.
#pragma once

#include "core/site/site.h"

namespace voxwatch {

// The outlets, and any other text with a URL in it, are at their defaults.
Settings without_secrets(Settings settings);

// Of a source's URL only the scheme, host and port stay: some cameras take their password in the path.
Site without_secrets(Site site);

}  // namespace voxwatch
