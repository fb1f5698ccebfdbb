// Some of toml++'s assertions fail on malformed text, and with NDEBUG it lets the compiler assume them.
#undef NDEBUG
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <algorithm>
#include <charconv>
#include <format>

#include "core/files/words.h"
#include "core/files/yaml_tree.h"
#include "core/importing/readers.h"

namespace voxwatch::importing {
namespace {

using Kind = YamlTree::Kind;

// toml++ 3.3 has undefined behaviour on an accented or Cyrillic letter outside quotes. So it is given only
// ASCII, in which any other byte is this mark and two hex digits.
constexpr char kEscape = '`';

std::string escaped(std::string_view text) {
  std::string plain;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    plain +=
        byte < 0x80 && letter != kEscape ? std::string(1, letter) : std::format("{}{:02x}", kEscape, byte);
  }
  return plain;
}

std::string unescaped(std::string_view plain) {
  std::string text;
  for (std::size_t at = 0; at < plain.size(); ++at) {
    auto byte = static_cast<unsigned char>(plain[at]);
    if (plain[at] == kEscape && at + 2 < plain.size()) {
      std::from_chars(&plain[at + 1], &plain[at + 1] + 2, byte, 16);
      at += 2;
    }
    text += static_cast<char>(byte);
  }
  return text;
}

std::shared_ptr<YamlTree> tree_at(const toml::source_region& source, Kind kind, std::string text = "") {
  return std::make_shared<YamlTree>(kind, static_cast<int>(source.begin.line),
                                    static_cast<int>(source.begin.column), std::move(text));
}

// A float keeps its point, by which Pose2Sim's files are known.
std::string text_of(const toml::node& node) {
  if (const auto* real = node.as_floating_point()) return std::format("{:#}", real->get());
  if (const auto* whole = node.as_integer()) return std::to_string(whole->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  return unescaped(node.value_or(std::string("a date")));
}

// toml++ limits the nesting of brackets, but recurses without limit on a key such as a.a.a. Any point that is
// not a number's first is taken for part of one.
void require_within_limits(std::string_view text, const std::string& origin) {
  constexpr std::size_t kMostBytes = 1 << 20;
  constexpr int kMostPoints = 2000;
  if (text.size() > kMostBytes) throw InputError({origin}, "is larger than the 1 MiB allowed for TOML");
  int points = 0;
  for (std::size_t at = text.find('.', 1); at != std::string_view::npos; at = text.find('.', at + 1)) {
    const std::size_t before = text.find_last_not_of("0123456789", at - 1);
    const bool decimal = before != at - 1 && (before == std::string_view::npos || text[before] != '.') &&
                         text.substr(at + 1, 1).find_first_of("0123456789") == 0;
    if (!decimal && ++points > kMostPoints)
      throw InputError({origin}, std::format("its keys and words hold more than {} points", kMostPoints));
  }
}

// NOLINTNEXTLINE(misc-no-recursion): the depth is limited
std::shared_ptr<const YamlTree> tree_of(const toml::node& node, const std::string& origin,
                                        std::size_t depth) {
  if (depth > kMaxYamlDepth) {
    throw InputError({origin, static_cast<int>(node.source().begin.line)},
                     std::format("nested more than {} deep", kMaxYamlDepth));
  }
  if (const toml::array* items = node.as_array()) {
    const auto tree = tree_at(node.source(), Kind::kList);
    for (const toml::node& item : *items)
      tree->children.push_back({nullptr, tree_of(item, origin, depth + 1)});
    return tree;
  }
  if (const toml::table* entries = node.as_table()) {
    const auto tree = tree_at(node.source(), Kind::kMap);
    for (const auto& [key, value] : *entries)
      tree->children.push_back({tree_at(key.source(), Kind::kScalar, lower_case(unescaped(key.str()))),
                                tree_of(value, origin, depth + 1)});
    std::ranges::stable_sort(tree->children, {},
                             [](const YamlTree::Child& child) { return child.key->line; });
    return tree;
  }
  // TOML has no null, so Caliscope writes the word.
  const std::string text = text_of(node);
  return tree_at(node.source(), text == "null" ? Kind::kEmpty : Kind::kScalar, text);
}

}  // namespace

YamlNode parse_toml(std::string_view text, const std::string& origin) {
  require_within_limits(text, origin);
  try {
    return YamlNode::of_tree(tree_of(toml::parse(escaped(text)), origin, 0), origin);
  } catch (const toml::parse_error& error) {
    const toml::source_position at = error.source().begin;
    std::string cause = unescaped(error.description());
    if (error.description().find("saw '`") != std::string_view::npos)
      cause = "an accented letter, a no-break space or another such mark stands outside quotes";
    throw InputError({origin, static_cast<int>(at.line), static_cast<int>(at.column)},
                     "this is not valid TOML: " + cause);
  }
}

}  // namespace voxwatch::importing
