#include "tests/kernels/reference_motion.h"

#include <algorithm>
#include <cmath>

namespace voxwatch {
namespace {

// Halves go up.
int rounded(double value) {
  return static_cast<int>(std::floor(value + 0.5));
}

int expected_q4(const ExposureShift& exposure, int background, const MotionRule& rule) {
  const int gained_q4 = rounded((background - exposure.pivot) * (exposure.gain_q10 / 1024.0) * 16);
  return std::clamp(background * 16 + exposure.offset_q4 + gained_q4, 0, rule.max_value * 16);
}

int lower_median(std::vector<int> values) {
  std::ranges::sort(values);
  return values[values.size() / 2 - 1];
}

struct Samples {
  std::vector<int> backgrounds, differences;
};

Samples take_samples(const Grid<int>& picture, const Grid<int>& background, const MotionRule& rule) {
  Samples samples;
  const auto [width, height] = picture.size;
  for (int row = 0; row < 32; ++row) {
    for (int column = 0; column < 32; ++column) {
      const std::uint32_t jitter = scramble(rule.frame * 1024 + row * 32 + column);
      const int x = (column * width + static_cast<int>(jitter / 65536) % width) / 32;
      const int y = (row * height + static_cast<int>(jitter % 65536) % height) / 32;
      samples.backgrounds.push_back(background.at(x, y));
      samples.differences.push_back(picture.at(x, y) - background.at(x, y));
    }
  }
  return samples;
}

// Least squares of difference over background, through the samples within `reach` of the last line.
ExposureShift fit_line(const Samples& samples, const ExposureShift& last, int reach, const MotionRule& rule) {
  double n = 0, sum_b = 0, sum_d = 0, sum_bb = 0, sum_dd = 0, sum_bd = 0;
  for (std::size_t i = 0; i < samples.backgrounds.size(); ++i) {
    const double b = samples.backgrounds[i];
    const double d = samples.differences[i];
    if (std::abs(b + d - expected_q4(last, samples.backgrounds[i], rule) / 16.0) > reach) continue;
    n += 1;
    sum_b += b;
    sum_d += d;
    sum_bb += b * b;
    sum_dd += d * d;
    sum_bd += b * d;
  }
  if (n < 3) return last;
  const double mean_b = sum_b / n;
  const double mean_d = sum_d / n;
  const double variance_b = sum_bb / n - mean_b * mean_b;
  const double variance_d = sum_dd / n - mean_d * mean_d;
  const double covariance = sum_bd / n - mean_b * mean_d;
  const bool sloped = variance_b > 4 * variance_d && covariance * covariance > 0.1 * variance_b * variance_d;
  const double slope = sloped ? covariance / variance_b : 0;
  return {.offset_q4 = rounded(16 * (mean_d + slope * (rounded(mean_b) - mean_b))),
          .gain_q10 = rounded(1024 * slope),
          .pivot = rounded(mean_b),
          .noise_q4 = static_cast<float>(16 * std::sqrt(std::max(variance_d - slope * covariance, 0.0)))};
}

ExposureShift exposure_of(const Samples& samples, const MotionRule& rule) {
  const int median = lower_median(samples.differences);
  std::vector<int> deviations = samples.differences;
  for (int& deviation : deviations) deviation = std::min(std::abs(deviation - median), rule.max_value);
  const int reach = 2 + static_cast<int>(4.5 * lower_median(deviations));
  return fit_line(samples, fit_line(samples, {.offset_q4 = median * 16}, reach, rule), reach, rule);
}

}  // namespace

Grid<int> reference_binning(const Grid<int>& picture, int factor) {
  Grid<int> small({picture.size.width / factor, picture.size.height / factor});
  for (int y = 0; y < small.size.height; ++y) {
    for (int x = 0; x < small.size.width; ++x) {
      double sum = 0;
      for (int i = 0; i < factor * factor; ++i)
        sum += picture.at(x * factor + i % factor, y * factor + i / factor);
      small.at(x, y) = rounded(sum / (factor * factor));
    }
  }
  return small;
}

bool ReferenceMotion::masked(int x, int y) const {
  if (setup_.masked.empty()) return false;
  return (setup_.masked.at(y / 8 * variance_q8_.size.width + x / 8) >> (x % 8 * 8 + y % 8)) % 2 == 1;
}

Grid<ReferenceMotion::Light> ReferenceMotion::judge_and_learn(const Grid<int>& picture,
                                                              const MotionRule& rule,
                                                              const ExposureShift& exposure) {
  Grid<Light> lights(picture.size);
  Grid<std::vector<int>> clipped_of_tile(variance_q8_.size);
  for (int y = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x) {
      const float measured_q4 =
          rule.tile_noise ? std::sqrt(variance_q8_.at(x / 8, y / 8)) : exposure.noise_q4;
      const auto limit_q4 = [&](float sigmas) {
        return static_cast<int>(
            std::min<double>(sigmas * std::max(measured_q4, rule.min_noise_q4), rule.max_value * 16));
      };
      int& background = background_.at(x, y);
      const int expected = expected_q4(exposure, background, rule);
      const int difference_q4 = std::min(picture.at(x, y), rule.max_value) * 16 - expected;
      if (std::abs(difference_q4) > limit_q4(rule.threshold_sigma) && !masked(x, y)) {
        lights.at(x, y) = std::abs(difference_q4) > limit_q4(rule.peak_sigma) ? Light::kPeak : Light::kLit;
      }
      const int clipped_q4 = std::clamp(difference_q4, -limit_q4(rule.clip_sigma), limit_q4(rule.clip_sigma));
      clipped_of_tile.at(x / 8, y / 8).push_back(clipped_q4);

      const double step = ((expected + clipped_q4) / 16.0 - background) * (rule.rate_q10 / 1024.0);
      const int dither = (row_dither(rule.frame, y) + x * kDitherStride) % 128;
      background += static_cast<int>(std::floor((rounded(step * 128) + dither) / 128.0));
    }
  }
  for (std::size_t tile = 0; tile < variance_q8_.values.size(); ++tile) {
    double squares = 0;
    for (const double clipped : clipped_of_tile.values[tile]) squares += clipped * clipped;
    const float mean = static_cast<float>(squares) / static_cast<float>(clipped_of_tile.values[tile].size());
    variance_q8_.values[tile] += rule.variance_rate * (mean - variance_q8_.values[tile]);
  }
  return lights;
}

std::optional<std::vector<LitPixel>> ReferenceMotion::run(const Grid<int>& frame, const MotionRule& rule) {
  const Grid<int> picture = reference_binning(frame, setup_.binning);
  const auto [width, height] = picture.size;
  std::vector<LitPixel> lit;
  if (rule.frame == 0) {
    background_ = picture;
    variance_q8_ = Grid<float>({(width + 7) / 8, (height + 7) / 8});
    return lit;
  }
  const ExposureShift exposure = exposure_of(take_samples(picture, background_, rule), rule);
  const Grid<Light> lights = judge_and_learn(picture, rule, exposure);
  if (!rule.report) return lit;

  // With a border of one tile.
  Grid<int> near_a_peak({variance_q8_.size.width + 2, variance_q8_.size.height + 2});
  for (int i = 0; i < width * height; ++i) {
    if (lights.values[i] != Light::kPeak) continue;
    for (int j = 0; j < 9; ++j) near_a_peak.at(i % width / 8 + j % 3, i / width / 8 + j / 3) = 1;
  }
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      if (lights.at(x, y) == Light::kDark || near_a_peak.at(x / 8 + 1, y / 8 + 1) == 0) continue;
      lit.push_back({static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y),
                     lights.at(x, y) == Light::kPeak,
                     picture.at(x, y) * 16 - expected_q4(exposure, background_.at(x, y), rule)});
    }
  }
  if (std::ssize(lit) > setup_.max_lit_pixels) return std::nullopt;
  return lit;
}

}  // namespace voxwatch
