// Parses YAML into a plain tree, within limits; yaml_reader.h reads values from it. An alias shares its
// anchor's subtree, and merge keys (<<) are resolved. The tree is immutable, so any thread may read it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace voxwatch {

inline constexpr std::size_t kMaxYamlBytes = 16 << 20;
inline constexpr std::size_t kMaxYamlDepth = 32;
inline constexpr std::size_t kMaxYamlValues = 1'000'000;  // with every alias written out

struct YamlTree {
  enum class Kind : std::uint8_t { kEmpty, kScalar, kList, kMap };
  struct Child {
    std::shared_ptr<const YamlTree> key;  // a scalar in lower case, unique in its map; none in a list
    std::shared_ptr<const YamlTree> value;
  };

  Kind kind = Kind::kEmpty;
  int line = 0;
  int column = 0;
  std::string text;
  std::vector<Child> children;
};

// `origin` names the text in messages. Throws InputError.
std::shared_ptr<const YamlTree> parse_yaml_tree(std::string_view text, const std::string& origin);

}  // namespace voxwatch
