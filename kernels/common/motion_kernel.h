// The dense part of one camera's motion stage, as each back end offers it: a frame in, lit pixels out.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "kernels/common/motion_rule.h"
#include "kernels/common/picture_view.h"

namespace voxwatch {

// A pixel past the threshold, in or beside a tile that holds a peak. Noise alone lights a quarter of a
// percent of a picture; leaving out what is far from any peak is what makes the result sparse.
struct LitPixel {
  std::uint16_t x, y;
  bool peak;
  std::int32_t contrast_q4;  // against the background as this frame left it

  friend bool operator==(const LitPixel&, const LitPixel&) = default;
};

// So many 16-bit pixels, squared, can be added up in 32 bits.
inline constexpr int kMaxBinning = 256;

// A remainder at the right or lower edge is cut.
constexpr PictureFormat binned(PictureFormat format, int factor) {
  return {{format.size.width / factor, format.size.height / factor}, format.bits};
}

struct MotionSetup {
  PictureFormat format;
  int binning = 1;
  int preview_binning = 0;  // 0 for no previews
  int max_lit_pixels = 0;
  std::vector<TileBits> masked;  // for each tile of the binned picture, or empty

  PictureFormat judged() const { return binned(format, binning); }
  PictureSize tiles() const {
    return {(judged().size.width + kTileSide - 1) / kTileSide,
            (judged().size.height + kTileSide - 1) / kTileSide};
  }
  std::size_t tile_count() const { return static_cast<std::size_t>(tiles().width) * tiles().height; }
  std::size_t preview_pixels() const {
    if (preview_binning == 0) return 0;
    const PictureSize size = binned(format, preview_binning).size;
    return static_cast<std::size_t>(size.width) * size.height;
  }
};

// One thread at a time; the kernels of different cameras may run at once.
class MotionKernel {
 public:
  MotionKernel() = default;
  virtual ~MotionKernel() = default;
  MotionKernel(const MotionKernel&) = delete;
  MotionKernel& operator=(const MotionKernel&) = delete;

  // In place of the setup's. The background is kept.
  virtual void set_masked(std::span<const TileBits> tiles) = 0;

  // Fills `lit`, in no particular order, and `preview` unless it is null. Past the budget it returns false
  // and gives no pixel at all: which ones would fit depends on the order of threads.
  virtual bool run(PictureView frame, const MotionRule& rule, std::vector<LitPixel>& lit,
                   std::uint16_t* preview) = 0;
};

}  // namespace voxwatch
