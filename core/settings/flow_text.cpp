#include "core/settings/flow_text.h"

#include <algorithm>
#include <map>

#include "core/files/words.h"
#include "core/files/yaml_reader.h"

namespace voxwatch {

std::vector<std::string> list_in(std::string_view flow) {
  std::vector<std::string> items;
  for (const YamlNode& item : YamlNode::parse(flow, "").items()) items.push_back(item.text());
  return items;
}

std::vector<TextPair> pairs_in(std::string_view flow) {
  std::vector<TextPair> pairs;
  for (const YamlNode& entry : YamlNode::parse(flow, "").entries())
    pairs.emplace_back(entry.key(), entry.text());
  return pairs;
}

std::string flow_list(std::span<const std::string> items) {
  std::string flow;
  for (const std::string& item : items) flow += (flow.empty() ? "" : ", ") + flow_word(item);
  return "[" + flow + "]";
}

std::string flow_map(std::span<const TextPair> pairs) {
  std::map<std::string, std::string> ordered;
  for (const auto& [key, value] : pairs) ordered[lower_case(trimmed(key))] = value;
  std::string flow;
  for (const auto& [key, value] : ordered)
    flow += (flow.empty() ? "" : ", ") + flow_word(key) + ": " + flow_word(value);
  return "{" + flow + "}";
}

std::string yaml_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) quoted.append(letter == '\'' ? 2 : 1, letter);
  return quoted + "'";
}

std::string flow_word(std::string_view text) {
  const std::string lower = lower_case(text);
  const bool plain = !text.empty() && text.front() != '-' && lower != "null" &&
                     lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_.-") == std::string::npos;
  return plain ? std::string(text) : yaml_quoted(text);
}

}  // namespace voxwatch
