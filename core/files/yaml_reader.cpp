#include "core/files/yaml_reader.h"

#include <algorithm>
#include <format>

#include "core/files/text_file.h"
#include "core/files/words.h"
#include "core/files/yaml_tree.h"

namespace voxwatch {

using Kind = YamlTree::Kind;

// Each of a list's many items holds its own path.
constexpr std::size_t kLongestKeyShown = 100;

YamlNode YamlNode::read(const std::filesystem::path& file) {
  return parse(read_text_file(file, kMaxYamlBytes), file);
}

YamlNode YamlNode::parse(std::string_view text, const std::string& origin) {
  return of_tree(parse_yaml_tree(text, origin), origin);
}

YamlNode YamlNode::of_tree(std::shared_ptr<const YamlTree> tree, const std::string& origin) {
  YamlNode root;
  root.origin_ = std::make_shared<std::string>(origin);
  root.tree_ = std::move(tree);
  return root;
}

Place YamlNode::place() const {
  // The parser marks an empty value at whatever follows it.
  const YamlTree& marked = is_empty() && key_ ? *key_ : *tree_;
  return {*origin_, marked.line, marked.column};
}

Place YamlNode::key_place() const {
  return key_ ? Place{*origin_, key_->line, key_->column} : place();
}

std::string YamlNode::key() const {
  return key_ ? key_->text : "";
}

bool YamlNode::is_empty() const {
  return tree_->kind == Kind::kEmpty;
}

bool YamlNode::is_map() const {
  return tree_->kind == Kind::kMap;
}

bool YamlNode::is_list() const {
  return tree_->kind == Kind::kList;
}

std::string YamlNode::text() const {
  if (tree_->kind != Kind::kScalar) fail_expecting("a single value");
  return tree_->text;
}

double YamlNode::real(double least, double most) const {
  const auto value = parse_real(tree_->text);
  if (!value || *value < least || *value > most) fail_expecting(describe_range("a number", least, most));
  return *value;
}

int YamlNode::whole(int least, int most) const {
  const auto value = parse_whole(tree_->text);
  if (!value || *value < least || *value > most)
    fail_expecting(describe_range("a whole number", least, most));
  return static_cast<int>(*value);
}

bool YamlNode::boolean() const {
  const auto value = parse_boolean(tree_->text);
  if (!value) fail_expecting("true or false");
  return *value;
}

std::size_t YamlNode::choice(const std::vector<std::string>& words) const {
  const auto found = std::ranges::find(words, lower_case(trimmed(tree_->text)));
  if (found == words.end()) fail_expecting(listed(words));
  return found - words.begin();
}

std::vector<YamlNode> YamlNode::items() const {
  if (!is_list() && !is_empty()) fail_expecting("a list");
  std::vector<YamlNode> nodes;
  nodes.reserve(tree_->children.size());
  for (std::size_t i = 0; i < tree_->children.size(); ++i) nodes.push_back(child(i));
  return nodes;
}

std::vector<YamlNode> YamlNode::items(std::size_t count) const {
  if (!is_list() || tree_->children.size() != count) fail_expecting(std::format("a list of {}", count));
  return items();
}

std::vector<YamlNode> YamlNode::entries() const {
  require_map();
  std::vector<YamlNode> nodes;
  nodes.reserve(tree_->children.size());
  for (std::size_t i = 0; i < tree_->children.size(); ++i) nodes.push_back(child(i));
  return nodes;
}

void YamlNode::allow_keys(const std::vector<std::string>& keys) const {
  for (const YamlNode& entry : entries()) {
    if (std::ranges::find(keys, entry.key()) != keys.end()) continue;
    // As in {offset: 1,5}.
    if (entry.is_empty() && parse_whole(entry.key()))
      throw InputError(entry.key_place(), path_ + ": write a number with a decimal point, and no comma");
    throw InputError(entry.key_place(),
                     std::format("unknown key {}{}; {}", in_quotes(entry.key()),
                                 path_.empty() ? "" : " in " + path_, suggestion(entry.key(), keys)));
  }
}

std::optional<YamlNode> YamlNode::find(std::string_view key) const {
  require_map();
  std::optional<YamlNode> found;
  for (std::size_t i = 0; i < tree_->children.size(); ++i) {
    const YamlTree::Child& entry = tree_->children[i];
    if (entry.key->text != key || entry.value->kind == Kind::kEmpty) continue;
    // XML may repeat an element, and TOML a key in another case.
    if (found) {
      throw InputError(child(i).key_place(), std::format("duplicate key {}; it is also on line {}",
                                                         in_quotes(key), found->key_place().line));
    }
    found = child(i);
  }
  return found;
}

YamlNode YamlNode::at(std::string_view key) const {
  const std::optional<YamlNode> found = find(key);
  if (found) return *found;
  std::vector<std::string> present;
  for (const YamlTree::Child& entry : tree_->children) {
    if (entry.key->text != key) present.push_back(entry.key->text.substr(0, kLongestKeyShown));
  }
  const std::string near = nearest_word(key, present);
  fail(std::format("'{}' is missing{}", key, near.empty() ? "" : ", though there is " + in_quotes(near)));
}

void YamlNode::fail(const std::string& cause) const {
  throw InputError(place(), path_.empty() ? cause : path_ + ": " + cause);
}

void YamlNode::fail_expecting(const std::string& what) const {
  std::string found = in_quotes(tree_->text);
  if (is_empty()) found = "nothing";
  if (is_list()) found = std::format("a list of {}", tree_->children.size());
  if (is_map()) found = "keys with values";
  std::string pointed = tree_->text;
  std::ranges::replace(pointed, ',', '.');
  if (pointed != tree_->text && parse_real(pointed))
    found += "; write a number with a decimal point, and no comma";
  fail(std::format("expected {}, found {}", what, found));
}

YamlNode YamlNode::child(std::size_t index) const {
  YamlNode node;
  node.origin_ = origin_;
  node.key_ = tree_->children[index].key;
  node.tree_ = tree_->children[index].value;
  node.path_ = node.key_ ? path_ + (path_.empty() ? "" : ".") + node.key_->text.substr(0, kLongestKeyShown)
                         : path_ + "[" + std::to_string(index) + "]";
  return node;
}

void YamlNode::require_map() const {
  if (!is_map() && !is_empty()) fail_expecting("keys with values, as in 'key: value'");
}

}  // namespace voxwatch
