#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <set>

#include "tests/core/simulation/pictures.h"

namespace voxwatch {
namespace {

using testing::rendered;

constexpr int kWidth = 1280;

Scenario empty_sky(int bits, double noise) {
  Scenario scenario;
  scenario.ring.size = {kWidth, 720};
  scenario.picture = {.bits = {bits}, .brightness = 128, .noise = noise};
  scenario.flyers.count = 0;
  return scenario;
}

// In standard deviations.
std::vector<double> noise_of(const Scenario& scenario, int camera = 0, int frame = 0) {
  std::vector<double> levels = rendered(scenario, camera, frame);
  for (double& level : levels) level = (level - 128) / scenario.picture.noise;
  return levels;
}

double mean_product(const std::vector<double>& a, const std::vector<double>& b, int shift = 0) {
  return std::inner_product(a.begin() + shift, a.end(), b.begin(), 0.0) /
         static_cast<double>(a.size() - shift);
}

double rms_difference(std::vector<double> a, const std::vector<double>& b) {
  std::ranges::transform(a, b, a.begin(), std::minus{});
  return std::sqrt(mean_product(a, a));
}

TEST(PixelNoise, HasTheStatedMeanAndSpreadAtBothDepths) {
  for (const int bits : {8, 16}) {
    const std::vector<double> noise = noise_of(empty_sky(bits, 4));
    EXPECT_NEAR(std::reduce(noise.begin(), noise.end()) / static_cast<double>(noise.size()), 0, 0.005)
        << bits;
    EXPECT_NEAR(mean_product(noise, noise), 1, 0.012) << bits;
  }
}

TEST(PixelNoise, HasTheTailsOfAGaussian) {
  std::array<double, 5> beyond{};
  double count = 0;
  for (int frame = 0; frame < 8; ++frame) {
    for (const double value : noise_of(empty_sky(16, 4), 0, frame)) {
      for (int sigmas = 1; sigmas < 5; ++sigmas) beyond[sigmas] += std::abs(value) > sigmas ? 1 : 0;
      ++count;
    }
  }
  EXPECT_NEAR(beyond[1] / count, 0.3173, 0.002);
  EXPECT_NEAR(beyond[2] / count, 0.0455, 0.0005);
  EXPECT_NEAR(beyond[3] / count, 0.0027, 0.0001);
  EXPECT_NEAR(beyond[4] / count, 6.3e-5, 1.2e-5);
}

TEST(PixelNoise, IsIndependentBetweenNeighboursFramesCamerasAndSeeds) {
  Scenario scenario = empty_sky(16, 4);
  const std::vector<double> noise = noise_of(scenario);
  for (const int shift : {1, 2, 1024, kWidth, kWidth + 1})
    EXPECT_NEAR(mean_product(noise, noise, shift), 0, 0.008);
  EXPECT_NEAR(mean_product(noise, noise_of(scenario, 0, 1)), 0, 0.005);
  EXPECT_NEAR(mean_product(noise, noise_of(scenario, 1, 0)), 0, 0.005);
  EXPECT_NEAR(mean_product(noise_of(scenario, 1, 0), noise_of(scenario, 0, 1)), 0, 0.005);
  ++scenario.seed;
  EXPECT_NEAR(mean_product(noise, noise_of(scenario)), 0, 0.005);
}

TEST(PixelNoise, RepeatsNoRow) {
  std::set<std::vector<double>> starts;
  for (int frame = 0; frame < 8; ++frame) {
    const std::vector<double> levels = rendered(empty_sky(8, 4), frame % 2, frame / 2);
    for (auto row = levels.begin(); row != levels.end(); row += kWidth) starts.emplace(row, row + 32);
  }
  EXPECT_EQ(starts.size(), 8 * 720);
}

Scenario cloudy(double speed_mps) {
  Scenario scenario = empty_sky(16, 0);
  scenario.ring.aim.z = 100;  // well above the horizon
  scenario.clouds = {.contrast = 60, .speed_mps = speed_mps};
  return scenario;
}

TEST(Clouds, SpanTheirContrastWithoutAHardEdge) {
  const std::vector<double> levels = rendered(cloudy(5));
  const auto [darkest, brightest] = std::ranges::minmax(levels);
  EXPECT_NEAR(brightest - darkest, 60, 3);
  double steepest = 0;
  for (std::size_t i = kWidth + 1; i < levels.size(); ++i) {
    if (i % kWidth != 0) steepest = std::max(steepest, std::abs(levels[i] - levels[i - 1]));
    steepest = std::max(steepest, std::abs(levels[i] - levels[i - kWidth]));
  }
  EXPECT_LT(steepest, 6);
}

TEST(Clouds, DriftAtTheirSpeed) {
  const std::vector<double> start = rendered(cloudy(5));
  const std::vector<double> ten_metres_on = rendered(cloudy(5), 0, 60);
  EXPECT_GT(rms_difference(start, ten_metres_on), 0.5);
  EXPECT_LT(rms_difference(ten_metres_on, rendered(cloudy(10), 0, 30)), 0.01);
  EXPECT_EQ(rms_difference(start, rendered(cloudy(0), 0, 60)), 0);
}

TEST(Clouds, GiveWayToStillGroundBelowTheHorizon) {
  Scenario scenario = cloudy(50);
  scenario.ring.aim.z = -100;
  const auto [darkest, brightest] = std::ranges::minmax(rendered(scenario, 0, 20));
  EXPECT_EQ(darkest, brightest);
  EXPECT_LT(brightest, 128);
}

}  // namespace
}  // namespace voxwatch
