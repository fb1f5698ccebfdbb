// What a setting that holds text may say: one value, such as a path, or a list or a map. Those two are kept
// as one line of YAML, which flow_text.h reads and writes. No message repeats an address, as it may hold a
// password. Immutable, so any thread may use one.
#pragma once

#include <string>
#include <string_view>

#include "core/files/input_error.h"

namespace voxwatch {

class YamlNode;

struct TextForm {
  std::string_view expected;  // "a path"
  bool may_be_empty = false;
  bool is_path = false;                               // in a file, it is relative to that file
  bool (*fits)(std::string_view) = nullptr;           // of one value; null where any text does
  std::string (*flow_of)(const YamlNode&) = nullptr;  // checks a list or a map, and gives its one spelling

  // Both give the text to keep, and throw InputError.
  std::string checked(std::string_view key, std::string_view text, const Place& place) const;
  std::string read(const YamlNode& node) const;
};

// The path that a value names, seen from the file that holds it. "-" and an empty one stay as they are.
std::string path_beside(const YamlNode& node);

std::string flow_of_names(const YamlNode& node);
std::string flow_of_pairs(const YamlNode& node);

inline constexpr TextForm kPathForm{.expected = "a path", .is_path = true};
inline constexpr TextForm kOptionalPathForm{
    .expected = "a path, or nothing", .may_be_empty = true, .is_path = true};
inline constexpr TextForm kOptionalTextForm{.expected = "text, or nothing", .may_be_empty = true};
inline constexpr TextForm kCameraListForm{.expected = "a list of cameras' names or numbers, as in [north, 2]",
                                          .flow_of = flow_of_names};
inline constexpr TextForm kCameraWorkersForm{.expected = "cameras with their workers, as in {north: cpu}",
                                             .flow_of = flow_of_pairs};

}  // namespace voxwatch
