// How the user wants the feeds shown. None of it reaches tracking.
#pragma once

#include <cstdint>

namespace voxwatch::ui {

enum class ColourMap : std::uint8_t { kWhiteHot, kBlackHot, kViridis };

// For pictures of more than 8 bits.
struct ThermalLook {
  ColourMap colours = ColourMap::kViridis;
  bool whole_range = false;  // otherwise a few outliers may burn out, which gives the rest more contrast

  friend bool operator==(const ThermalLook&, const ThermalLook&) = default;
};

struct FeedLook {
  bool motion = false;  // it hides what moves
  bool blobs = true;
  bool tracks = true;
  bool masks = true;
  ThermalLook thermal;
};

}  // namespace voxwatch::ui
