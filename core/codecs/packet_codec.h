// One motion packet as bytes, for a recording and for the network alike. Any thread.
#pragma once

#include <memory>

#include "core/codecs/bytes.h"
#include "core/compute/motion_packet.h"
#include "core/site/site.h"

namespace voxwatch {

void put_packet(const MotionPacket& packet, ByteWriter& out);
// Throws DamagedData, also where the packet does not fit its camera.
std::shared_ptr<const MotionPacket> get_packet(ByteReader& in, const Site& site);

}  // namespace voxwatch
