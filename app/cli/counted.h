// "1 track", "12 tracks".
#pragma once

#include <cstdint>
#include <format>
#include <string>
#include <string_view>

namespace voxwatch::cli {

inline std::string counted(std::int64_t count, std::string_view noun) {
  return std::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace voxwatch::cli
