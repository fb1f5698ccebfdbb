// Reads the parts of a camera that many tools write as OpenCV does. All throw InputError. Any thread.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files/yaml_reader.h"
#include "core/importing/findings.h"

namespace voxwatch::importing {

// Parted by spaces, tabs, commas or semicolons. It stops past a million.
std::vector<std::string_view> words_of(std::string_view text);

// By rows: from lists within lists, a matrix with its `data`, or numbers in one text.
std::vector<double> numbers_of(const YamlNode& node);
std::vector<double> numbers_of(const YamlNode& node, std::size_t count);

std::optional<YamlNode> find_any(const YamlNode& map, std::initializer_list<std::string_view> keys);

// Other keys are allowed, but these have defaults, so a slip in one would pass unseen.
void refuse_slips(const YamlNode& map, const std::vector<std::string>& optional_keys);

PictureSize size_of(const YamlNode& node);
Vec3 vector_of(const YamlNode& node);
// Of a matrix that has so many columns, the first three.
Mat3 matrix_of(const std::vector<double>& numbers, std::size_t columns = 3);
// A Rodrigues vector, or a matrix.
Mat3 rotation_of(const YamlNode& node);

// The focal lengths, centre and skew, from a matrix K.
void read_camera_matrix(const YamlNode& node, SiteCamera& camera);
// Terms for a thin prism or a tilted sensor are refused, unless they are 0.
void read_distortion(const YamlNode& node, bool fisheye, SiteCamera& camera);

// A world point p is `rotation * p + translation` in the camera.
Pose pose_of(const Mat3& rotation, Vec3 translation, double unit_m);
void set_pose(SiteCamera& camera, const Pose& pose);

}  // namespace voxwatch::importing
