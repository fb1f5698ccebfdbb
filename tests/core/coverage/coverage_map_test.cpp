#include "core/coverage/coverage_map.h"

#include <gtest/gtest.h>

#include <random>

namespace voxwatch {
namespace {

Camera camera_at(Vec3 position, Vec3 target = {}) {
  return {{{1000, 1000}, {1000, 1000}, {499.5, 499.5}}, pose_looking_at(position, target)};
}

TEST(Coverage, PixelsOnTargetAreThoseOfTheSecondBestCamera) {
  const std::array rig{camera_at({200, 0, 0}), camera_at({0, 50, 0}), camera_at({0, -100, 0})};
  const Coverage coverage = coverage_at(rig, {}, {.size_m = 0.5});
  EXPECT_EQ(coverage.cameras, 3);
  EXPECT_NEAR(coverage.pixels_on_target, 1000 * 0.5 / 100, 1e-9);
}

TEST(Coverage, AStereoPairsErrorFollowsTheTextbookRule) {
  const std::array rig{camera_at({-1, -100, 0}), camera_at({1, -100, 0})};
  // The disparity has the errors of both pictures.
  const double depth_error_m = 100.0 * 100 / (2 * 1000) * std::sqrt(2.0) * 2;
  EXPECT_NEAR(coverage_at(rig, {}, {.size_m = 0.11, .error_px = 2}).error_m.value(), depth_error_m, 0.03);
}

TEST(Coverage, TheErrorIsThatOfTriangulatingNoisyPixels) {
  const std::array rig{camera_at({100, 0, 0}), camera_at({0, 100, 0})};
  std::mt19937 dice(1);
  std::normal_distribution<double> error_m(0, 0.1);  // a pixel, from there
  constexpr int kTrials = 20'000;
  double sum = 0;
  for (int trial = 0; trial < kTrials; ++trial) {
    // One camera tells x, the other y, and both z.
    const Vec3 found{error_m(dice), error_m(dice), (error_m(dice) + error_m(dice)) / 2};
    sum += dot(found, found);
  }
  EXPECT_NEAR(coverage_at(rig, {}, {.size_m = 0.11, .error_px = 1}).error_m.value(), std::sqrt(sum / kTrials),
              0.003);
}

TEST(Coverage, AnObjectUnderAPixelWideHasNoPositionAndALargeOneAVaguerCentre) {
  const std::array rig{camera_at({100, 0, 0}), camera_at({0, 100, 0})};
  const Coverage tiny = coverage_at(rig, {}, {.size_m = 0.05});
  EXPECT_NEAR(tiny.pixels_on_target, 0.5, 1e-9);
  EXPECT_FALSE(tiny.error_m);
  EXPECT_GT(coverage_at(rig, {}, {.size_m = 5}).error_m.value(),
            5 * coverage_at(rig, {}, {.size_m = 0.2}).error_m.value());
}

TEST(Coverage, ThereIsNoPositionOutOfViewOrBetweenTwoCameras) {
  const std::array facing{camera_at({100, 0, 0}), camera_at({-100, 0, 0})};
  EXPECT_FALSE(coverage_at(facing, {}, {}).error_m);
  EXPECT_TRUE(coverage_at(facing, {0, 20, 0}, {}).error_m);
  const Coverage aside = coverage_at(facing, {80, 20, 0}, {});
  EXPECT_EQ(aside.cameras, 1);
  EXPECT_EQ(aside.pixels_on_target, 0);
}

// The first two see all of the box, the third the half with positive y, and the fourth none.
class HalfSeen : public ::testing::Test {
 protected:
  const Box box_{{-10, -20, -5}, {10, 20, 5}};
  const std::array<Camera, 4> rig_{
      camera_at({100, 0, 0}), camera_at({0, 100, 0}),
      Camera({{1000, 1000}, {1000, 1000}, {-0.5, 499.5}}, pose_looking_at({100, 0, 0}, {})),
      camera_at({100, 0, 0}, {200, 0, 0})};
};

TEST_F(HalfSeen, SharedViewsAreSharesOfTheBox) {
  const auto shares = shared_views(rig_, box_);
  EXPECT_EQ(shares[0], (std::vector{1.0, 1.0, 0.5, 0.0}));
  EXPECT_EQ(shares[2], (std::vector{0.5, 0.5, 0.5, 0.0}));
}

TEST_F(HalfSeen, TheSliceAndTheSummaryShowWhichHalf) {
  const auto pair = std::span(rig_).subspan(1, 2);
  const CoverageSlice slice = coverage_slice(pair, box_, 0, {}, 8);
  ASSERT_EQ(slice.columns, 4);
  ASSERT_EQ(slice.rows, 8);
  for (int i = 0; i < 32; ++i) EXPECT_EQ(slice.cells[i].error_m.has_value(), i >= 16);
  const CoverageSummary summary = coverage_summary(pair, box_, {.size_m = 1});
  EXPECT_EQ(summary.share, 0.5);
  EXPECT_NEAR(summary.median_pixels, 10, 0.3);
  EXPECT_EQ(coverage_summary(std::span(rig_).last(2), box_, {}).share, 0);
}

}  // namespace
}  // namespace voxwatch
