#include "core/network/keys.h"

#include <format>

namespace voxwatch {
namespace {

// Zenoh gives a meaning to / * $ ? # and @.
std::string as_chunk(std::string_view name) {
  std::string chunk;
  for (const char letter : name) {
    const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                       (letter >= '0' && letter <= '9') || letter == '-';
    chunk += plain ? std::string(1, letter) : std::format("%{:02x}", static_cast<unsigned char>(letter));
  }
  return chunk;
}

}  // namespace

std::string key_from_node(std::string_view node) {
  return "voxwatch/from/" + as_chunk(node);
}

std::string key_to_node(std::string_view node) {
  return "voxwatch/to/" + as_chunk(node);
}

}  // namespace voxwatch
