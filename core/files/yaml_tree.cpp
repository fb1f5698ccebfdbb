#include "core/files/yaml_tree.h"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <format>
#include <istream>
#include <map>
#include <ranges>
#include <streambuf>
#include <utility>

#include "core/files/input_error.h"
#include "core/files/words.h"

namespace voxwatch {
namespace {

using Kind = YamlTree::Kind;
using Tree = std::shared_ptr<const YamlTree>;

// Within brackets yaml-cpp may scan to their end before it reports anything, and holds some hundred bytes for
// each mark that it passes. So it is fed in pieces, and stopped where it runs too far ahead.
class Feed : public std::streambuf {
 public:
  Feed(std::string_view text, std::string origin) : rest_(text), origin_(std::move(origin)) {}

  void note_progress(int line) {
    line_ = line;
    marks_ = 0;
  }

 protected:
  int_type underflow() override {
    constexpr std::size_t kPieceBytes = 4096;
    constexpr std::ptrdiff_t kMostMarks = 250'000;
    if (rest_.empty()) return traits_type::eof();
    piece_ = rest_.substr(0, kPieceBytes);
    rest_.remove_prefix(piece_.size());
    marks_ += std::ranges::count_if(piece_, [](char letter) {
      return std::string_view(",:[]{}?&*!\"'#").find(letter) != std::string_view::npos;
    });
    if (marks_ > kMostMarks) {
      throw InputError(
          {origin_, line_},
          std::format("what starts here holds more than {} commas, brackets and other marks", kMostMarks));
    }
    setg(piece_.data(), piece_.data(), piece_.data() + piece_.size());
    return traits_type::to_int_type(piece_.front());
  }

 private:
  std::string_view rest_;
  std::string origin_;
  std::string piece_;
  std::ptrdiff_t marks_ = 0;
  int line_ = 1;
};

// With every alias written out.
struct Bulk {
  std::size_t values = 0;
  std::size_t bytes = 0;
};

// yaml-cpp's own nodes take duplicate keys silently and set no limits, so the tree is built from its events.
class TreeBuilder : public YAML::EventHandler {
 public:
  TreeBuilder(std::string origin, Feed& feed) : origin_(std::move(origin)), feed_(feed) {}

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
    count(at(mark), {0, text.size()});
    open_.back().tree.text = text;
    close();
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) fail(at(mark), "an alias stands inside the value that it names");
    require_shallow(at(mark), found->second.depth);
    count(at(mark), found->second.bulk);
    attach(found->second.tree, found->second.depth);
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
    Bulk before;
    std::size_t depth = 0;  // of what it holds
    Tree key;               // whose value comes next
    std::map<std::string, int> key_lines;
    Tree to_merge;
  };
  struct Anchored {
    Tree tree;
    Bulk bulk;
    std::size_t depth = 0;
  };

  static YamlTree at(const YAML::Mark& mark, Kind kind = Kind::kEmpty) {
    return {kind, mark.line + 1, mark.column + 1};
  }

  [[noreturn]] void fail(const YamlTree& where, const std::string& cause) const {
    throw InputError({origin_, where.line, where.column}, cause);
  }

  void count(const YamlTree& where, Bulk more) {
    feed_.note_progress(where.line);
    bulk_ = {bulk_.values + more.values, bulk_.bytes + more.bytes};
    if (bulk_.values > kMaxYamlValues)
      fail(where, std::format("more than {} values, counting those that aliases repeat", kMaxYamlValues));
    if (bulk_.bytes > kMaxYamlBytes)
      fail(where, std::format("more than {} MiB of text, counting what aliases repeat", kMaxYamlBytes >> 20));
  }

  void require_shallow(const YamlTree& where, std::size_t depth) const {
    if (open_.size() + depth > kMaxYamlDepth)
      fail(where, std::format("nested more than {} deep", kMaxYamlDepth));
  }

  void open(YamlTree tree, YAML::anchor_t anchor) {
    require_shallow(tree, 0);
    const Bulk before = bulk_;
    count(tree, {1, 0});
    open_.push_back({std::move(tree), anchor, before});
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
    const Bulk own{bulk_.values - done.before.values, bulk_.bytes - done.before.bytes};
    if (done.anchor != YAML::NullAnchor) anchors_[done.anchor] = {tree, own, done.depth};
    attach(tree, done.depth);
  }

  void merge(const YamlTree& from, Unfinished& map) const {
    if (from.kind != Kind::kMap) fail(from, "'<<' takes an alias of a mapping, or a list of them");
    for (const YamlTree::Child& entry : from.children) {
      if (map.key_lines.emplace(entry.key->text, entry.key->line).second) map.tree.children.push_back(entry);
    }
  }

  void attach(const Tree& tree, std::size_t depth) {
    if (open_.empty()) {
      if (tree->kind == Kind::kEmpty) return;
      if (root_) fail(*tree, "a second YAML document starts here; a file holds only one");
      root_ = tree;
      return;
    }
    Unfinished& parent = open_.back();
    parent.depth = std::max(parent.depth, depth + 1);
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
  Feed& feed_;
  std::vector<Unfinished> open_;
  std::map<YAML::anchor_t, Anchored> anchors_;
  Bulk bulk_;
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
  Feed feed(text, origin);
  std::istream stream(&feed);
  TreeBuilder builder(origin, feed);
  try {
    YAML::Parser parser(stream);
    while (parser.HandleNextDocument(builder)) {
    }
  } catch (const YAML::Exception& error) {
    std::string cause =
        is_indented_by_tab(text, error.mark.line) ? "indent by spaces, not by a tab" : error.msg;
    if (cause.find("escape character") != std::string::npos || cause.find("hex number") != std::string::npos)
      cause = "within double quotes a backslash starts an escape; put a Windows path in single quotes";
    throw InputError({origin, error.mark.line + 1, error.mark.column + 1},
                     "this is not valid YAML: " + cause);
  }
  return builder.root();
}

}  // namespace voxwatch
