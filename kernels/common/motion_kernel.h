// All of one camera's motion stage that reads pixels, as each back end offers it: a frame in, lit pixels out.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "kernels/common/motion_probe.h"
#include "kernels/common/motion_rule.h"
#include "kernels/common/picture_view.h"

namespace voxwatch {

// A pixel past the threshold, in or beside a tile that holds a peak. Noise alone lights a quarter of a
// percent of a picture; leaving out what is far from any peak is what makes the result sparse.
// Aligned so that it crosses the bus in one write.
struct alignas(16) LitPixel {
  static constexpr int kWholeEdge = 32, kWholeTexture = 64;  // where each is as large as the contrast

  LitPixel() = default;
  constexpr LitPixel(std::uint16_t column, std::uint16_t row, bool is_peak, std::int32_t difference_q4)
      : x(column), y(row), peak(is_peak), contrast_q4(difference_q4) {}

  std::uint16_t x = 0, y = 0;
  bool peak = false;
  // The steps across the blob's outline near this pixel: in the frame for an object, and in the background
  // for the phantom of one.
  std::uint8_t frame_edge = 0, background_edge = 0;
  std::uint8_t texture = 0;  // the range of the background within two pixels
  std::int32_t contrast_q4 = 0;
  float noise_q4 = 16;  // as it was judged

  friend bool operator==(const LitPixel&, const LitPixel&) = default;
};

// Pixels of the binned picture, and inside it. All four edges belong to the box.
struct Patch {
  int left = 0, top = 0, right = 0, bottom = 0;

  constexpr int width() const { return right - left + 1; }
  constexpr int height() const { return bottom - top + 1; }
};

constexpr Patch box_round(const Patch& a, const Patch& b) {
  return {std::min(a.left, b.left), std::min(a.top, b.top), std::max(a.right, b.right),
          std::max(a.bottom, b.bottom)};
}

// Before the frame is judged, the model in this box is drawn towards the model round it.
struct Repair {
  Patch box;
  bool at_once = false;  // the background alone; else the noise too, and the background a step at a time
};

// In this box a weaker pixel is lit, and its tile counts as holding a peak.
struct CloseLook {
  Patch box;
  float peak_sigma = 0;
};

inline constexpr int kMaxRepairs = 4096;
inline constexpr int kMaxCloseLooks = 16384;

struct MotionOrders {
  std::span<const Repair> repairs;  // no two may overlap
  std::span<const CloseLook> looks;
};

struct MotionFindings {
  std::vector<LitPixel> lit;  // in no particular order
  Probes probes;              // of the full picture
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
  std::size_t background_bytes() const {
    return tile_count() * kTileSide * kTileSide * format.bytes_per_pixel();
  }
  std::size_t preview_pixels() const {
    if (preview_binning == 0) return 0;
    const PictureSize size = binned(format, preview_binning).size;
    return static_cast<std::size_t>(size.width) * size.height;
  }
};

// What a kernel has learnt, in the host's memory. It is the same on every back end.
struct MotionModel {
  std::vector<std::byte> background;  // of the binned picture, in packed rows, whole tiles wide and high
  std::vector<float> variance_q8;     // for each tile

  friend bool operator==(const MotionModel&, const MotionModel&) = default;
};

// How a camera's frames stand against those of the others on one worker.
struct Precedence {
  int rank = 0;            // from 0; on a GPU, a higher one has streams of a higher priority
  bool overtakes = false;  // those of a lower rank that wait their turn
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
  virtual void set_precedence(Precedence /*precedence*/) {}

  virtual MotionModel save_model() = 0;
  // From a kernel of the same format and binning.
  virtual void load_model(const MotionModel& model) = 0;

  // Fills `found`, and `preview` unless it is null. Past the budget it returns false and gives no lit pixel
  // at all: which ones would fit depends on the order of threads.
  virtual bool run(PictureView frame, const MotionRule& rule, const MotionOrders& orders,
                   MotionFindings& found, std::uint16_t* preview) = 0;
};

}  // namespace voxwatch
