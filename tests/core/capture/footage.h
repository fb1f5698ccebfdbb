// Encodes small grey clips and images for the tests of the sources.
#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "kernels/common/picture_view.h"

namespace voxwatch::testing {

struct Footage {
  std::string codec = "png";
  std::string layout = "gray";  // FFmpeg's name; in a colour layout the pictures are grey all the same
  PictureSize size{3, 2};
  std::vector<std::int64_t> stamps_ms{0, 40, 80};
  int b_frames = 0;
  std::optional<std::array<int, 4>> display_matrix;  // a, b, c and d of ISO 14496-12
  std::function<int(int frame, int x, int y)> grey = [](int frame, int x, int y) {
    return 100 * frame + 10 * y + x;
  };
};

// The name chooses the container; one such as "%d.png" gives images numbered from 1.
std::filesystem::path write_footage(const std::filesystem::path& file, const Footage& footage);

}  // namespace voxwatch::testing
