#include "core/settings/text_form.h"

#include <format>
#include <ranges>

#include "core/files/words.h"
#include "core/files/yaml_reader.h"
#include "core/settings/flow_text.h"

namespace voxwatch {
namespace {

std::string shown(std::string_view text) {
  if (text.empty()) return "nothing";
  if (!is_one_line(text)) return "a line break or another control character";
  return text.find('@') != std::string_view::npos && text.find(':') != std::string_view::npos
             ? "what may hold a password"
             : in_quotes(text);
}

std::string name_in(const YamlNode& node) {
  if (trimmed(node.text()).empty() || !is_one_line(node.text())) node.fail_expecting("a name on one line");
  return node.text();
}

}  // namespace

std::string TextForm::checked(std::string_view key, std::string_view text, const Place& place) const {
  const bool right = text.empty() ? may_be_empty : is_one_line(text) && (fits == nullptr || fits(text));
  if (!right) throw InputError(place, std::format("{}: expected {}, found {}", key, expected, shown(text)));
  if (flow_of == nullptr) return std::string(text);
  try {
    return flow_of(YamlNode::parse(std::format("{}: {}", key, text), "").entries().front());
  } catch (const InputError& error) {
    const std::string cause = error.what();
    throw InputError(place, cause.find(key) != std::string::npos
                                ? cause
                                : std::format("{}: expected {}; {}", key, expected, cause));
  }
}

std::string TextForm::read(const YamlNode& node) const {
  if (flow_of != nullptr) return flow_of(node);
  if (node.is_list() || node.is_map()) node.fail_expecting(std::string(expected));
  return checked(node.path(), node.is_empty() ? "" : node.text(), node.place());
}

std::string path_beside(const YamlNode& node) {
  const std::filesystem::path file = node.place().origin;
  if (file.empty() || node.text().empty() || node.text() == "-") return node.text();
  return std::filesystem::absolute(file.parent_path() / node.text());
}

std::string flow_of_names(const YamlNode& node) {
  std::vector<std::string> names;
  if (node.is_list() || node.is_map() || node.is_empty()) {
    for (const YamlNode& item : node.items()) names.push_back(name_in(item));
    return flow_list(names);
  }
  // Brackets are a nuisance in a shell.
  const std::string text = name_in(node);
  for (const auto part : std::views::split(text, ',')) {
    const std::string_view name = trimmed({part.begin(), part.end()});
    if (!name.empty()) names.emplace_back(name);
  }
  return flow_list(names);
}

std::string flow_of_pairs(const YamlNode& node) {
  std::vector<TextPair> pairs;
  for (const YamlNode& entry : node.entries()) {
    if (entry.key().empty() || !is_one_line(entry.key()))
      throw InputError(entry.key_place(), node.path() + ": expected a name on one line");
    pairs.emplace_back(entry.key(), name_in(entry));
  }
  return flow_map(pairs);
}

}  // namespace voxwatch
