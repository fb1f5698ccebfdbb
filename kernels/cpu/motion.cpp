#include <tbb/parallel_for.h>

#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <numeric>
#include <stdexcept>

#include "kernels/common/exposure.h"
#include "kernels/common/motion_listing.h"
#include "kernels/common/motion_repair.h"
#include "kernels/cpu/kernels.h"
#include "kernels/cpu/pixel_loops.h"

namespace voxwatch::cpu {
namespace {

// A visit to one small place, far from the last, takes about as long as this many pixels in a row.
constexpr int kScatteredPixels = 2048;

// Calls work(row) for each row, in pieces large enough to be worth handing to another thread.
template <class Work>
void for_rows(int rows, int pixels_in_row, Work work) {
  constexpr int kPixelsInPiece = 1 << 18;
  tbb::parallel_for(tbb::blocked_range<int>(0, rows, 1 + kPixelsInPiece / pixels_in_row), [&](auto range) {
    for (int row = range.begin(); row < range.end(); ++row) work(row);
  });
}

template <class Out>
void bin_picture(PictureView picture, int factor, Out* out) {
  const PictureSize size = binned(picture.format, factor).size;
  for_rows(size.height, picture.format.size.width * factor, [&](int y) {
    std::array<std::uint32_t, kMaxBinning> sums;
    const int stride = kMaxBinning / factor;
    const bool same_depth = sizeof(Out) == picture.format.bytes_per_pixel();
    const int done = same_depth ? bin_row_quickly(picture, factor, y, out + y * size.width) : 0;
    for (int first = done; first < size.width; first += stride) {
      const int count = std::min(stride, size.width - first);
      sum_rows(picture, y * factor, factor, first * factor, count * factor, sums.data());
      for (int i = 0; i < count; ++i) {
        const std::uint32_t sum =
            std::accumulate(sums.data() + i * factor, sums.data() + (i + 1) * factor, 0U);
        out[y * size.width + first + i] = static_cast<Out>(rounded_mean(sum, factor * factor));
      }
    }
  });
}

template <class Work>
void for_each_in(const Patch& box, Work work) {
  for (int y = box.top; y <= box.bottom; ++y) {
    for (int x = box.left; x <= box.right; ++x) work(x, y);
  }
}

// Peaks are rare, so it skips from one to the next.
template <class Sample, class Work>
void for_tiles_near_peaks(const MotionPlanes<Sample>& planes, int tile_y, Work work) {
  const int width = planes.tiles.width;
  const std::uint8_t* above = planes.has_peak + planes.tile_index(0, std::max(tile_y - 1, 0));
  const std::uint8_t* level = planes.has_peak + planes.tile_index(0, tile_y);
  const std::uint8_t* below =
      planes.has_peak + planes.tile_index(0, std::min(tile_y + 1, planes.tiles.height - 1));
  int next = 0;
  for (int x = 0; x < width; ++x) {
    if ((above[x] | level[x] | below[x]) == 0) continue;
    for (next = std::max(next, x - 1); next <= std::min(x + 1, width - 1); ++next) work(next);
  }
}

struct SampleTeam {
  std::array<ExposureSample, kExposureSamples> samples;

  template <class Test>
  int count(Test test) const {
    int passed = 0;
    for (const ExposureSample& sample : samples) passed += test(sample) ? 1 : 0;
    return passed;
  }
  template <class Term>
  std::int64_t sum(Term term) const {
    return std::transform_reduce(samples.begin(), samples.end(), std::int64_t{0}, std::plus{}, term);
  }
};

template <class Sample>
class CpuMotion final : public MotionKernel {
 public:
  explicit CpuMotion(const MotionSetup& setup)
      : setup_(setup),
        binned_(setup.binning > 1 ? setup.judged().bytes() / sizeof(Sample) : 0),
        background_(setup.tile_count() * kTileSide * kTileSide),
        variance_q8_(setup.tile_count()),
        lit_(setup.tile_count()),
        has_peak_(setup.tile_count()),
        noise_q4_(setup.tile_count()),
        row_has_peak_(setup.tiles().height + 2),
        lit_in_row_(setup.tiles().height) {}

  void set_masked(std::span<const TileBits> tiles) override {
    setup_.masked.assign(tiles.begin(), tiles.end());
  }

  MotionModel save_model() override {
    const auto bytes = std::as_bytes(std::span(background_));
    return {{bytes.begin(), bytes.end()}, variance_q8_};
  }

  void load_model(const MotionModel& model) override {
    std::memcpy(background_.data(), model.background.data(), setup_.background_bytes());
    variance_q8_ = model.variance_q8;
  }

  bool run(PictureView frame, const MotionRule& rule, const MotionOrders& orders, MotionFindings& found,
           std::uint16_t* preview) override {
    if (frame.on_device) throw std::logic_error("the CPU was given a frame in a GPU's memory");
    found.lit.clear();
    const bool fitted = judge(frame, rule, orders, found.lit);
    // Last, as their scattered reads then find a small frame in the cache.
    for_rows(kProbeCount, kScatteredPixels,
             [&](int index) { found.probes[index] = take_probe<Sample>(frame, index); });
    if (preview != nullptr) bin_picture(frame, setup_.preview_binning, preview);
    return fitted;
  }

 private:
  bool judge(PictureView frame, const MotionRule& rule, const MotionOrders& orders,
             std::vector<LitPixel>& lit) {
    if (setup_.binning > 1) {
      bin_picture(frame, setup_.binning, binned_.data());
      frame = {setup_.judged(), reinterpret_cast<const std::byte*>(binned_.data()),
               setup_.judged().row_bytes()};
    }
    const MotionPlanes<Sample> planes{frame,
                                      setup_.tiles(),
                                      background_.data(),
                                      variance_q8_.data(),
                                      setup_.masked.empty() ? nullptr : setup_.masked.data(),
                                      lit_.data(),
                                      has_peak_.data(),
                                      noise_q4_.data()};
    if (rule.frame == 0) {
      start_model(planes);
      return true;
    }
    repair(planes, rule, orders.repairs);
    SampleTeam team;
    for_rows(kExposureSamples, kScatteredPixels,
             [&](int i) { team.samples[i] = exposure_sample(planes, rule, i); });
    const ExposureShift exposure = measure_exposure(team, rule);
    for_rows(planes.tiles.height, frame.format.size.width * kTileSide, [&](int tile_y) {
      row_has_peak_[tile_y + 1] = judge_tile_row(planes, rule, exposure, tile_y) ? 1 : 0;
    });
    if (!rule.report) return true;
    look(planes, rule, exposure, orders.looks);
    return gather(planes, rule, exposure, lit);
  }

  void start_model(const MotionPlanes<Sample>& planes) {
    const PictureSize size = planes.frame.format.size;
    for (int y = 0; y < size.height; ++y) {
      std::copy_n(planes.frame.template row<Sample>(y), size.width, planes.background_row(y));
    }
    std::ranges::fill(variance_q8_, 0.0F);
  }

  void repair(const MotionPlanes<Sample>& planes, const MotionRule& rule, std::span<const Repair> repairs) {
    surroundings_.resize(repairs.size());
    for_rows(std::ssize(repairs), kScatteredPixels,
             [&](int i) { surroundings_[i] = survey(planes, rule, repairs[i]); });
    for (std::size_t i = 0; i < repairs.size(); ++i) {
      const Patch box = repairs[i].box;
      const Surroundings round = surroundings_[i];
      for_each_in(box, [&](int x, int y) { repair_pixel(planes, rule, box, round, x, y); });
      for_each_in(tiles_under(box), [&](int x, int y) {
        float& variance_q8 = variance_q8_[planes.tile_index(x, y)];
        variance_q8 = std::min(variance_q8, round.variance_q8);
      });
    }
  }

  void look(const MotionPlanes<Sample>& planes, const MotionRule& rule, const ExposureShift& exposure,
            std::span<const CloseLook> looks) {
    for (const CloseLook& one : looks) {
      for_each_in(tiles_under(one.box), [&](int tile_x, int tile_y) {
        const TileBits bits = look_closely(planes, rule, exposure, one, tile_x, tile_y);
        if (bits == 0) return;
        lit_[planes.tile_index(tile_x, tile_y)] |= bits;
        has_peak_[planes.tile_index(tile_x, tile_y)] = 1;
        row_has_peak_[tile_y + 1] = 1;
      });
    }
  }

  bool gather(const MotionPlanes<Sample>& planes, const MotionRule& rule, const ExposureShift& exposure,
              std::vector<LitPixel>& lit) {
    std::atomic<int> count = 0;
    for_rows(planes.tiles.height, planes.tiles.width * kTileSide, [&](int tile_y) {
      std::vector<LitPixel>& row = lit_in_row_[tile_y];
      row.clear();
      if (row_has_peak_[tile_y] + row_has_peak_[tile_y + 1] + row_has_peak_[tile_y + 2] == 0) return;
      if (count > setup_.max_lit_pixels) return;
      for_tiles_near_peaks(planes, tile_y, [&](int tile_x) {
        const TileBits bits = lit_[planes.tile_index(tile_x, tile_y)];
        if (bits == 0) return;
        const std::size_t first = row.size();
        row.resize(first + std::popcount(bits));
        list_lit_pixels(planes, rule, exposure, tile_x, tile_y, &row[first]);
      });
      count += static_cast<int>(row.size());
    });
    if (count > setup_.max_lit_pixels) return false;
    for (const std::vector<LitPixel>& row : lit_in_row_) lit.insert(lit.end(), row.begin(), row.end());
    return true;
  }

  MotionSetup setup_;
  std::vector<Sample> binned_;
  std::vector<Sample> background_;
  std::vector<float> variance_q8_;
  std::vector<TileBits> lit_;
  std::vector<std::uint8_t> has_peak_;
  std::vector<float> noise_q4_;
  std::vector<std::uint8_t> row_has_peak_;  // with an empty row above and below
  std::vector<std::vector<LitPixel>> lit_in_row_;
  std::vector<Surroundings> surroundings_;
};

}  // namespace

void shrink(PictureView picture, int factor, std::uint16_t* out) {
  bin_picture(picture, factor, out);
}

std::unique_ptr<MotionKernel> make_motion_kernel(const MotionSetup& setup) {
  if (setup.format.bits > 8) return std::make_unique<CpuMotion<std::uint16_t>>(setup);
  return std::make_unique<CpuMotion<std::uint8_t>>(setup);
}

}  // namespace voxwatch::cpu
