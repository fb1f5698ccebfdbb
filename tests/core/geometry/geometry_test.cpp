#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "core/geometry/assignment.h"
#include "core/geometry/box.h"
#include "core/geometry/camera.h"
#include "core/geometry/polygon.h"

namespace voxwatch {
namespace {

// At (10, 2, 1), looking along -x with z up.
const Pose kPose{{10, 2, 1}, {{{{0, 1, 0}, {0, 0, -1}, {-1, 0, 0}}}}};

Camera camera_with(const std::array<double, 5>& distortion) {
  return {{{1280, 720}, {1000, 900}, {640, 360}, distortion}, kPose};
}

const Camera kDistorted = camera_with({-0.2, 0.1, 0.01, -0.02, 0.04});

TEST(Camera, ProjectsWithXRightYDownAndZAhead) {
  EXPECT_EQ(camera_with({}).project({2, 4, 2}), (Vec2{640 + 1000 * 2.0 / 8, 360 - 900 * 1.0 / 8}));
}

TEST(Camera, DistortsByOpenCvsFormula) {
  // x' = 0.4 and y' = -0.3, so r^2 = 0.25, and 1 + k1 r^2 + k2 r^4 + k3 r^6 = 0.956875.
  // x'' = 0.38275 + 2 p1 x' y' + p2 (r^2 + 2 x'^2) = 0.38275 - 0.0024 - 0.0114
  // y'' = -0.2870625 + p1 (r^2 + 2 y'^2) + 2 p2 x' y' = -0.2870625 + 0.0043 + 0.0048
  const Vec2 pixel = kDistorted.project({0, 6, 4}).value();
  EXPECT_NEAR(pixel.x, 640 + 368.95, 1e-9);
  EXPECT_NEAR(pixel.y, 360 - 250.16625, 1e-9);
}

TEST(Camera, ProjectsNothingThatIsBehindItBesideItOrNoNumber) {
  for (const Vec3 point : {Vec3{11, 2, 1}, Vec3{10, 3, 1}, kPose.position, Vec3{0, std::nan(""), 0}}) {
    EXPECT_FALSE(kDistorted.project(point));
    EXPECT_FALSE(kDistorted.project_with_gradients(point));
  }
}

TEST(Camera, GradientsAreThoseOfFiniteDifferences) {
  const Vec3 point{1, 5.5, -1.5};
  const Projection projection = kDistorted.project_with_gradients(point).value();
  EXPECT_EQ(projection.pixel, kDistorted.project(point));
  EXPECT_DOUBLE_EQ(projection.depth_m, 9);
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 step = Mat3::identity().rows[axis] * 1e-5;
    const Vec2 slope = (*kDistorted.project(point + step) - *kDistorted.project(point - step)) * (1 / 2e-5);
    EXPECT_NEAR(projection.x_gradient[axis], slope.x, 1e-5);
    EXPECT_NEAR(projection.y_gradient[axis], slope.y, 1e-5);
  }
}

TEST(Camera, EachPixelsRayProjectsBackOntoIt) {
  for (const Camera& camera : {kDistorted, camera_with({}), camera_with({0.3, 0.1, 0, 0, 0})}) {
    for (int y = 0; y <= 720; y += 40) {
      for (int x = 0; x <= 1280; x += 40) {
        const Vec2 pixel{1.0 * x, 1.0 * y};
        const Vec3 ray = camera.ray(pixel).value();
        ASSERT_NEAR(norm(ray), 1, 1e-12);
        ASSERT_LT(norm(camera.project(kPose.position + ray * 37.0).value() - pixel), 1e-6);
      }
    }
  }
}

// r (1 - 0.5 r^2) peaks at r = 0.816, where it is 0.544; it is 0.5 at both r = 0.618 and r = 1.
TEST(Camera, SeesNothingBeyondTheFoldOfItsLens) {
  const Camera camera = camera_with({-0.5, 0, 0, 0, 0});
  EXPECT_TRUE(camera.sees({9, 2.75, 1}));
  EXPECT_FALSE(camera.project({9, 3, 1}));
  const Vec3 ray = camera.ray({640 + 500, 360}).value();
  EXPECT_NEAR(ray.y / -ray.x, (std::sqrt(5) - 1) / 2, 1e-8);
  EXPECT_FALSE(camera.ray({640 + 550, 360}));
  EXPECT_FALSE(camera.ray({0, 0}));
}

TEST(Camera, ItsPictureEndsHalfAPixelPastTheOuterCentres) {
  EXPECT_TRUE(kDistorted.in_picture({-0.5, 719.5}));
  EXPECT_FALSE(kDistorted.in_picture({-0.6, 100}));
  EXPECT_FALSE(kDistorted.in_picture({100, 719.6}));
  EXPECT_FALSE(kDistorted.in_picture({1278, 100}, 2));
  EXPECT_TRUE(kDistorted.in_picture({1281, 100}, -2));
}

TEST(Pose, LooksLevelAtItsTargetEvenStraightUp) {
  EXPECT_EQ(pose_looking_at(kPose.position, {0, 2, 1}).camera_from_world, kPose.camera_from_world);
  EXPECT_EQ(pose_looking_at({}, {0, 0, 5}).camera_from_world, Mat3::identity());
}

TEST(CameraClock, DatesARowByOffsetRateAndReadout) {
  const CameraClock clock{.offset_s = -0.25, .rate = 2, .readout_s = 0.04};
  EXPECT_DOUBLE_EQ(clock.site_time_s(3, 0.25), 5.76);
  EXPECT_DOUBLE_EQ(clock.frame_time_s(3), 5.77);
}

TEST(Box, JoinsGrowsAndHoldsItsFaces) {
  const Box box = Box{{0, 0, 0}, {1, 2, 3}}.joined({{-4, 1, 1}, {0, 1, 1}}).grown(1);
  EXPECT_EQ(box, (Box{{-5, -1, -1}, {2, 3, 4}}));
  EXPECT_EQ(box.longest_side(), 7);
  EXPECT_TRUE(box.contains({-5, 3, 0}));
  EXPECT_FALSE(box.contains({0, 0, 4.1}));
}

TEST(Polygon, ANotchIsOutside) {
  const Polygon notched{{0, 0}, {4, 4}, {8, 0}, {8, 6}, {0, 6}};
  EXPECT_EQ(crossings(notched, 1), (std::vector<double>{0, 1, 7, 8}));
  EXPECT_TRUE(contains(notched, {0.5, 1}));
  EXPECT_FALSE(contains(notched, {4, 1}));
  EXPECT_TRUE(contains(notched, {6, 4})) << "level with a corner";
  EXPECT_FALSE(contains(notched, {9, 4}));
  EXPECT_FALSE(contains({}, {0, 0}));
}

TEST(Polygon, TheMiddleOfAStarIsOutsideByTheEvenOddRule) {
  const Polygon star{{0, 10}, {6, -8}, {-10, 3}, {10, 3}, {-6, -8}};
  EXPECT_FALSE(contains(star, {0, 0}));
  EXPECT_TRUE(contains(star, {0, 7}));
}

double least_cost(int row, int rows, unsigned taken, const std::vector<Pairing>& allowed, double miss_cost) {
  if (row == rows) return 0;
  double least = miss_cost + least_cost(row + 1, rows, taken, allowed, miss_cost);
  for (const Pairing& pair : allowed) {
    if (pair.row != row || (taken >> pair.column) % 2 == 1) continue;
    least =
        std::min(least, pair.cost + least_cost(row + 1, rows, taken | 1U << pair.column, allowed, miss_cost));
  }
  return least;
}

TEST(Assignment, GivesUpTheCheapestPairWhereThatPays) {
  const std::vector<Pairing> allowed{{0, 0, 1}, {0, 1, 2}, {1, 0, 2}, {2, 2, 11}};
  EXPECT_EQ(assign(3, 3, allowed, 10), (std::vector{1, 0, kUnassigned}));
}

TEST(Assignment, CostsAsLittleAsTheBestOfAllChoices) {
  std::mt19937 random(7);
  const auto below = [&](int end) { return static_cast<int>(random() % end); };
  for (int trial = 0; trial < 2000; ++trial) {
    const int rows = below(7);
    const int columns = below(7);
    const double miss_cost = below(15);
    std::vector<Pairing> allowed;
    for (int i = 0; i < rows * columns; ++i) {
      // Whole costs make ties, and some are negative.
      if (below(4) <= trial % 4) allowed.push_back({i / columns, i % columns, below(16) - 4.0});
    }
    std::ranges::shuffle(allowed, random);

    const std::vector<int> chosen = assign(rows, columns, allowed, miss_cost);
    ASSERT_EQ(std::ssize(chosen), rows);
    const auto missed = std::ranges::count(chosen, kUnassigned);
    double cost = miss_cost * static_cast<double>(missed);
    std::set<int> used;
    for (const Pairing& pair : allowed) {
      if (chosen[pair.row] != pair.column) continue;
      cost += pair.cost;
      used.insert(pair.column);
    }
    ASSERT_EQ(std::ssize(used), rows - missed) << "trial " << trial;
    ASSERT_EQ(cost, least_cost(0, rows, 0, allowed, miss_cost)) << "trial " << trial;
  }
}

}  // namespace
}  // namespace voxwatch
