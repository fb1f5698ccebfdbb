#include <algorithm>
#include <format>
#include <pugixml.hpp>
#include <utility>

#include "core/files/words.h"
#include "core/files/yaml_tree.h"
#include "core/importing/readers.h"

namespace voxwatch::importing {
namespace {

using Kind = YamlTree::Kind;

class TreeBuilder {
 public:
  TreeBuilder(std::string_view text, const std::string& origin) : text_(text), origin_(origin) {}

  // Offsets must not go back.
  int line_at(std::ptrdiff_t offset) {
    const std::string_view passed = text_.substr(offset_, std::max<std::ptrdiff_t>(offset - offset_, 0));
    offset_ += std::ssize(passed);
    return line_ += static_cast<int>(std::ranges::count(passed, '\n'));
  }

  // NOLINTNEXTLINE(misc-no-recursion): the depth is limited
  std::shared_ptr<const YamlTree> tree_of(const pugi::xml_node& element, std::size_t depth) {
    const auto tree = std::make_shared<YamlTree>(Kind::kScalar, line_at(element.offset_debug()));
    if (depth > kMaxYamlDepth)
      throw InputError({origin_, tree->line}, std::format("nested more than {} deep", kMaxYamlDepth));
    for (const pugi::xml_node& child : element.children()) {
      if (child.type() != pugi::node_element) {
        tree->text += std::string(" ") + child.value();
        continue;
      }
      const auto value = tree_of(child, depth + 1);
      const std::string name = lower_case(child.name());
      // OpenCV calls each item of a list "_".
      if (tree->children.empty()) tree->kind = name == "_" ? Kind::kList : Kind::kMap;
      const auto key = std::make_shared<YamlTree>(Kind::kScalar, value->line, 0, name);
      tree->children.push_back({tree->kind == Kind::kMap ? key : nullptr, value});
    }
    std::ranges::replace(tree->text, '\n', ' ');
    tree->text = std::string(trimmed(tree->text));
    if (tree->kind == Kind::kScalar && tree->text.empty()) tree->kind = Kind::kEmpty;
    return tree;
  }

 private:
  std::string_view text_;
  const std::string& origin_;
  std::ptrdiff_t offset_ = 0;
  int line_ = 1;
};

}  // namespace

YamlNode parse_xml(std::string_view text, const std::string& origin, std::string& top) {
  if (std::cmp_greater(
          std::ranges::count_if(text, [](char letter) { return letter == '<' || letter == '='; }),
          kMaxYamlValues))
    throw InputError({origin}, std::format("more than {} tags and attributes", kMaxYamlValues));
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer(text.data(), text.size(), pugi::parse_default, pugi::encoding_utf8);
  TreeBuilder builder(text, origin);
  if (!result) {
    throw InputError({origin, builder.line_at(result.offset)},
                     "this is not valid XML: " + lower_case(result.description()));
  }
  top = lower_case(document.document_element().name());
  return YamlNode::of_tree(builder.tree_of(document.document_element(), 0), origin);
}

}  // namespace voxwatch::importing
