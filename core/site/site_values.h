// Reads the values of a site file that take more than a range to check. All throw InputError. Any thread.
#pragma once

#include <string>

#include "core/files/yaml_reader.h"
#include "kernels/common/vector.h"

namespace voxwatch {

// In the order of CameraRole.
inline const std::vector<std::string> kCameraRoleWords{"tracking", "verification", "monitoring"};

inline constexpr int kLongestNameBytes = 100;  // of a camera, a node or a zone
inline constexpr double kFarthestM = 1e8;      // leaves room for map and Earth-centred coordinates
inline constexpr double kFarthestPx = 1e7;

// Of a list of numbers: two that only a comma parts may be one.
void refuse_decimal_commas(const std::vector<YamlNode>& terms);

Vec3 read_point(const YamlNode& node);
Vec2 read_pixels(const YamlNode& node, double least = -kFarthestPx);

// Three rows, good to three decimals or more. Gives the nearest exact rotation; one that is exact is
// unchanged.
Mat3 read_rotation(const YamlNode& node);

// The same for a matrix that was read from `node` in some other way.
Mat3 exact_rotation(const Mat3& matrix, const YamlNode& node);

// An ISO 8601 date and time. Gives it in UTC, as in "2026-05-01T04:30:00Z".
std::string read_epoch(const YamlNode& node);

}  // namespace voxwatch
