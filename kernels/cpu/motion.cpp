#include <tbb/parallel_for.h>

#include <array>
#include <bit>
#include <numeric>

#include "kernels/common/exposure.h"
#include "kernels/cpu/kernels.h"
#include "kernels/cpu/pixel_loops.h"

namespace voxwatch::cpu {
namespace {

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
    for (int first = 0; first < size.width; first += stride) {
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
        peaks_(setup.tile_count()),
        row_has_peak_(setup.tiles().height + 2) {}

  void set_masked(std::span<const TileBits> tiles) override {
    setup_.masked.assign(tiles.begin(), tiles.end());
  }

  bool run(PictureView frame, const MotionRule& rule, std::vector<LitPixel>& lit,
           std::uint16_t* preview) override {
    lit.clear();
    if (preview != nullptr) bin_picture(frame, setup_.preview_binning, preview);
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
                                      peaks_.data()};
    if (rule.frame == 0) {
      start_model(planes);
      return true;
    }
    SampleTeam team;
    for (int i = 0; i < kExposureSamples; ++i) team.samples[i] = exposure_sample(planes, rule, i);
    const ExposureShift exposure = measure_exposure(team, rule);
    for_rows(planes.tiles.height, frame.format.size.width * kTileSide, [&](int tile_y) {
      row_has_peak_[tile_y + 1] = judge_tile_row(planes, rule, exposure, tile_y) ? 1 : 0;
    });
    return !rule.report || gather(planes, rule, exposure, lit);
  }

 private:
  void start_model(const MotionPlanes<Sample>& planes) {
    const PictureSize size = planes.frame.format.size;
    for (int y = 0; y < size.height; ++y) {
      std::copy_n(planes.frame.template row<Sample>(y), size.width, planes.background_row(y));
    }
    std::ranges::fill(variance_q8_, 0.0F);
  }

  bool gather(const MotionPlanes<Sample>& planes, const MotionRule& rule, const ExposureShift& exposure,
              std::vector<LitPixel>& lit) const {
    for (int tile_y = 0; tile_y < planes.tiles.height; ++tile_y) {
      if (row_has_peak_[tile_y] + row_has_peak_[tile_y + 1] + row_has_peak_[tile_y + 2] == 0) continue;
      for (int tile_x = 0; tile_x < planes.tiles.width; ++tile_x) {
        const TileBits bits = lit_[planes.tile_index(tile_x, tile_y)];
        if (bits == 0 || !is_near_a_peak(planes, tile_x, tile_y)) continue;
        const int first = static_cast<int>(lit.size());
        if (first + std::popcount(bits) > setup_.max_lit_pixels) {
          lit.clear();
          return false;
        }
        lit.resize(first + std::popcount(bits));
        list_lit_pixels(planes, rule, exposure, tile_x, tile_y, &lit[first]);
      }
    }
    return true;
  }

  MotionSetup setup_;
  std::vector<Sample> binned_;
  std::vector<Sample> background_;
  std::vector<float> variance_q8_;
  std::vector<TileBits> lit_, peaks_;
  std::vector<std::uint8_t> row_has_peak_;  // with an empty row above and below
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
