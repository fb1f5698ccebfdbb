// The lists and maps that settings keep as one line of YAML: "[north, 2]" and "{north: cpu}". A map's keys
// are read in lower case, like all keys, so compare them with names in lower case. Any thread.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace voxwatch {

using TextPair = std::pair<std::string, std::string>;

// What a knob has taken always reads. Other text throws InputError.
std::vector<std::string> list_in(std::string_view flow);
std::vector<TextPair> pairs_in(std::string_view flow);

std::string flow_list(std::span<const std::string> items);
// In the order of the keys. Of two for one key, the later wins.
std::string flow_map(std::span<const TextPair> pairs);

std::string yaml_quoted(std::string_view text);
// In quotes only where it needs them.
std::string flow_word(std::string_view text);

}  // namespace voxwatch
