// The presets and scenarios under config/, embedded when the program is built so that it runs from anywhere.
// Any thread.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace voxwatch {

// The text of a file such as "presets/sky.yaml". It lasts as long as the program.
std::optional<std::string_view> built_in_file(std::string_view path);

// The files of a folder such as "presets", in order and without ".yaml": "close", "sky".
std::vector<std::string> built_in_names(std::string_view folder);

}  // namespace voxwatch
