// The machines that a site's cameras name. Any thread.
#pragma once

#include <algorithm>

#include "core/site/site.h"

namespace voxwatch {

// The one that it prefers first. Empty for a camera that the engine reads.
inline std::vector<std::string> nodes_of(const SiteCamera& camera) {
  if (camera.node.empty()) return {};
  std::vector<std::string> nodes{camera.node};
  nodes.insert(nodes.end(), camera.spare_nodes.begin(), camera.spare_nodes.end());
  return nodes;
}

// Each once, in the order of their first mention.
inline std::vector<std::string> nodes_of(const Site& site) {
  std::vector<std::string> nodes;
  for (const SiteCamera& camera : site.cameras) {
    for (std::string& node : nodes_of(camera)) {
      if (std::ranges::count(nodes, node) == 0) nodes.push_back(std::move(node));
    }
  }
  return nodes;
}

}  // namespace voxwatch
