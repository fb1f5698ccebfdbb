// What makes a zone sound, for the site file and the console's editor alike. Any thread.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/geometry/box.h"
#include "core/site/zone.h"

namespace voxwatch {

inline constexpr int kMaxZones = 256;
inline constexpr int kMaxZoneCorners = 1000;

// As the site file has them, in the order of their enums.
inline const std::vector<std::string> kZoneShapeWords{"box", "cylinder", "polygon"};
inline const std::vector<std::string> kAlertLevelWords{"warning", "critical"};

inline const std::string& word_for(ZoneShape shape) {
  return kZoneShapeWords[static_cast<std::size_t>(shape)];
}
inline const std::string& word_for(AlertLevel level) {
  return kAlertLevelWords[static_cast<std::size_t>(level)];
}

// Why no track could ever be inside; nothing where one could.
std::optional<std::string> outline_flaw(const Zone& zone);
std::optional<std::string> height_flaw(const Zone& zone);

// Of a zone with no flaw.
Box bounds_of(const Zone& zone);

}  // namespace voxwatch
