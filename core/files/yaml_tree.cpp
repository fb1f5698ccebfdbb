#include "core/files/yaml_tree.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <format>
#include <map>
#include <ranges>
#include <sstream>
#include <utility>

#include "core/files/input_error.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

using Kind = YamlTree::Kind;
using Tree = std::shared_ptr<const YamlTree>;

// yaml-cpp's own nodes take duplicate keys silently and set no limits, so the tree is built from its events.
class TreeBuilder : public YAML::EventHandler {
 public:
  explicit TreeBuilder(std::string origin) : origin_(std::move(origin)) {}

  Tree root() const { return root_ ? root_ : std::make_shared<YamlTree>(); }

  // On some stray punctuation, yaml-cpp reports empty documents for ever.
  void OnDocumentStart(const YAML::Mark& mark) override {
    if (std::exchange(document_start_, mark.pos) == mark.pos) fail(at(mark), "this is not valid YAML");
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    open(at(mark), anchor);
    close();
  }
  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    open(at(mark, Kind::kScalar), anchor);
    open_.back().tree.text = text;
    close();
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) fail(at(mark), "an alias stands inside the value that it names");
    count(at(mark), found->second.values);
    attach(found->second.tree);
  }
  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open(at(mark, Kind::kList), anchor);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open(at(mark, Kind::kMap), anchor);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Unfinished {
    YamlTree tree;
    YAML::anchor_t anchor = YAML::NullAnchor;
    std::size_t values_before = 0;
    Tree key;  // whose value comes next
    std::map<std::string, int> key_lines;
    Tree to_merge;
  };
  struct Anchored {
    Tree tree;
    std::size_t values = 0;
  };

  static YamlTree at(const YAML::Mark& mark, Kind kind = Kind::kEmpty) {
    return {kind, mark.line + 1, mark.column + 1};
  }

  [[noreturn]] void fail(const YamlTree& where, const std::string& cause) const {
    throw InputError({origin_, where.line, where.column}, cause);
  }

  void count(const YamlTree& where, std::size_t values) {
    values_ += values;
    if (values_ <= kMaxYamlValues) return;
    fail(where, std::format("more than {} values, counting those that aliases repeat", kMaxYamlValues));
  }

  void open(YamlTree tree, YAML::anchor_t anchor) {
    if (open_.size() > kMaxYamlDepth) fail(tree, std::format("nested more than {} deep", kMaxYamlDepth));
    count(tree, 1);
    open_.push_back({std::move(tree), anchor, values_ - 1});
  }

  void close() {
    Unfinished done = std::move(open_.back());
    open_.pop_back();
    if (done.to_merge && done.to_merge->kind == Kind::kList) {
      for (const YamlTree::Child& item : done.to_merge->children) merge(*item.value, done);
    } else if (done.to_merge) {
      merge(*done.to_merge, done);
    }
    const Tree tree = std::make_shared<YamlTree>(std::move(done.tree));
    if (done.anchor != YAML::NullAnchor) anchors_[done.anchor] = {tree, values_ - done.values_before};
    attach(tree);
  }

  void merge(const YamlTree& from, Unfinished& map) const {
    if (from.kind != Kind::kMap) fail(from, "'<<' takes an alias of a mapping, or a list of them");
    for (const YamlTree::Child& entry : from.children) {
      if (map.key_lines.emplace(entry.key->text, entry.key->line).second) map.tree.children.push_back(entry);
    }
  }

  void attach(const Tree& tree) {
    if (open_.empty()) {
      if (tree->kind == Kind::kEmpty) return;
      if (root_) fail(*tree, "a second YAML document starts here; a file holds only one");
      root_ = tree;
      return;
    }
    Unfinished& parent = open_.back();
    if (parent.tree.kind == Kind::kMap && !parent.key) {
      parent.key = new_key(*tree, parent);
    } else if (Tree key = std::exchange(parent.key, nullptr); key && key->text == "<<") {
      parent.to_merge = tree;
    } else {
      parent.tree.children.push_back({std::move(key), tree});
    }
  }

  Tree new_key(YamlTree key, Unfinished& map) const {
    if (key.kind != Kind::kScalar) fail(key, "expected a word as the key");
    key.text = lower_case(trimmed(key.text));
    const auto [first, is_new] = map.key_lines.emplace(key.text, key.line);
    if (!is_new) {
      fail(key, std::format("duplicate key {}; it is also on line {}", in_quotes(key.text), first->second));
    }
    return std::make_shared<YamlTree>(std::move(key));
  }

  std::string origin_;
  std::vector<Unfinished> open_;
  std::map<YAML::anchor_t, Anchored> anchors_;
  std::size_t values_ = 0;
  int document_start_ = -1;
  Tree root_;
};

// What comes along with text pasted from a page. It mostly parses, as something else, and is hard to see.
void refuse_pasted_marks(std::string_view text, const std::string& origin) {
  int number = 0;
  for (const auto letters : std::views::split(text, '\n')) {
    const std::string_view whole(letters.begin(), letters.end());
    const std::string_view line = whole.substr(0, whole.find_first_of("#\"'"));
    ++number;
    if (line.starts_with("```")) throw InputError({origin, number, 1}, "a code fence is not YAML; remove it");
    const std::size_t space = line.find("\u00A0");
    if (space == std::string_view::npos) continue;
    const std::string_view before = line.substr(0, space);
    if (before.ends_with(':') || before.find_first_not_of(" -") == std::string_view::npos) {
      throw InputError({origin, number, static_cast<int>(space + 1)},
                       "this is a no-break space; type a plain space instead");
    }
  }
}

// yaml-cpp often blames what follows such a tab.
bool is_indented_by_tab(std::string_view text, int line_index) {
  for (const auto letters : std::views::split(text, '\n')) {
    const std::string_view line(letters.begin(), letters.end());
    if (line_index-- == 0)
      return line.substr(0, line.find_first_not_of(" \t")).find('\t') != std::string_view::npos;
  }
  return false;
}

}  // namespace

std::shared_ptr<const YamlTree> parse_yaml_tree(std::string_view text, const std::string& origin) {
  refuse_pasted_marks(text, origin);
  std::istringstream stream{std::string(text)};
  TreeBuilder builder(origin);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    const std::string cause =
        is_indented_by_tab(text, error.mark.line) ? "indent by spaces, not by a tab" : error.msg;
    throw InputError({origin, error.mark.line + 1, error.mark.column + 1},
                     "this is not valid YAML: " + cause);
  }
  return builder.root();
}

}  // namespace voxwatch
