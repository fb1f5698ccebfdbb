// Cameras whose frames come whole from a grabber, a node that judges nothing. Any thread.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/engine/node_link.h"
#include "core/site/site.h"

namespace voxwatch {

// The nodes that are grabbers.
std::vector<std::string> raw_nodes(const NetworkSettings& settings);

// The places in the site of the cameras that grabbers read. Throws InputError where there are grabbers and
// the settings do not say that the network is insecure, or the site asks of one what it cannot do.
std::vector<int> raw_cameras(const Site& site, const NetworkSettings& settings);

// Listens at once, and until end(). Its open() gives a source for each of raw_cameras(), and null for the
// others. Null, with UCX never loaded, where there is no grabber. Throws InputError as raw_cameras() does,
// and for an address that cannot be had.
std::shared_ptr<NodeLink> make_raw_link(const std::shared_ptr<const Site>& site, const Settings& settings);

}  // namespace voxwatch
