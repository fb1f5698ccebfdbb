// A snapshot, less its pictures, as one message. Of very many voxels, blobs or lit pixels only a share goes,
// so that a step stays small; tracks always go whole. Any thread.
#pragma once

#include <optional>

#include "core/remote/protocol.h"

namespace voxwatch::remote {

Message pack_step(const Snapshot& snapshot, std::uint64_t run);

// Nothing where it is of another run. Throws DamagedData.
std::optional<Snapshot> unpack_step(const Message& message, std::uint64_t run, const Site& site);

}  // namespace voxwatch::remote
