// What must hold for any camera and any rotation, tried on seeded ones.
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "core/geometry/camera_axes.h"
#include "core/geometry/rotation.h"

namespace voxwatch {
namespace {

double distance(const Mat3& a, const Mat3& b) {
  return norm(a.rows[0] - b.rows[0]) + norm(a.rows[1] - b.rows[1]) + norm(a.rows[2] - b.rows[2]);
}

class AnyGeometry : public ::testing::Test {
 protected:
  double between(double least, double most) {
    return least + (most - least) * (static_cast<double>(random_()) / 0x1p32);
  }
  double within(double size) { return between(-size, size); }
  Vec3 vector(double size) { return {within(size), within(size), within(size)}; }

  // A `wildness` of 1 is a strong but real distortion.
  Camera camera(int trial, double wildness) {
    const double focal_px = 400 * std::pow(30, between(0, 1));
    Intrinsics lens{
        {1280, 720}, {focal_px, focal_px * between(0.9, 1.1)}, {640 + within(50), 360 + within(50)}};
    lens.extras.model = static_cast<LensModel>(trial % 3);
    lens.extras.skew_px = within(2);
    const double tangential = lens.extras.model == LensModel::kFisheye ? 0 : 0.001 * wildness;
    lens.distortion = {within(0.3 * wildness), within(0.05 * wildness), within(tangential),
                       within(tangential), within(0.01 * wildness)};
    if (lens.extras.model != LensModel::kRadialTangential) lens.extras.k4 = within(0.01 * wildness);
    return {lens, {vector(1000), rotation_about(vector(3))}};
  }

  std::mt19937 random_{11};
};

TEST_F(AnyGeometry, ARayLeadsBackToItsPixelAtAnyDistance) {
  int rays = 0;
  for (int trial = 0; trial < 6000; ++trial) {
    const Camera one = camera(trial, 1);
    const Vec2 pixel{between(0, 1279), between(0, 719)};
    const auto ray = one.ray(pixel);
    if (!ray) continue;
    ++rays;
    const auto back = one.project(one.pose().position + *ray * std::pow(10, between(0, 5)));
    ASSERT_TRUE(back) << trial;
    ASSERT_LT(norm(*back - pixel), 1e-5) << trial;
    ASSERT_FALSE(one.project(one.pose().position - *ray)) << trial;
  }
  EXPECT_GT(rays, 5400);
}

TEST_F(AnyGeometry, ProjectionDoesNotDependOnTheWorldsFrame) {
  for (int trial = 0; trial < 1000; ++trial) {
    const Camera one = camera(trial, 1);
    const Vec3 point = one.pose().position + one.ray({640 + within(99), 360 + within(99)}).value() * 50.0;
    const Mat3 turn = rotation_about(vector(3));
    const Vec3 shift = vector(1e4);
    const Camera moved =
        one.moved_to({turn * one.pose().position + shift, one.pose().camera_from_world * turn.transposed()});
    ASSERT_LT(norm(moved.project(turn * point + shift).value() - one.project(point).value()), 1e-6) << trial;
  }
}

TEST_F(AnyGeometry, AnAbsurdLensGivesNothingOrAFiniteAnswer) {
  for (int trial = 0; trial < 3000; ++trial) {
    const Camera one = camera(trial, std::pow(10, between(0, 12)));
    ASSERT_TRUE(one.lens().max_radius > 0 && one.lens().max_radius < 13) << trial;
    ASSERT_TRUE(std::isfinite(norm(one.ray({within(2000), within(2000)}).value_or(Vec3{})))) << trial;
    ASSERT_TRUE(std::isfinite(norm(one.project(vector(2000)).value_or(Vec2{})))) << trial;
  }
}

TEST_F(AnyGeometry, ARotationIsTheSameInEachOfItsForms) {
  for (int trial = 0; trial < 3000; ++trial) {
    const Vec3 axis = normalised(vector(1));
    // No turn and half a turn are where the formulas divide by nothing.
    const double hair = std::pow(10, between(-12, 0));
    const double angle = trial % 3 == 0 ? hair : trial % 3 == 1 ? std::acos(-1.0) - hair : between(0, 6);
    const Mat3 rotation = rotation_about(axis * angle);
    ASSERT_LT(distance(rotation * rotation.transposed(), Mat3::identity()), 1e-12) << trial;
    ASSERT_LT(norm(rotation * axis - axis), 1e-12) << trial;
    ASSERT_LT(distance(rotation_about(turn_of(rotation)), rotation), 1e-7) << trial;
    ASSERT_LT(distance(rotation_of_quaternion(std::cos(angle / 2), axis * std::sin(angle / 2)), rotation),
              1e-12)
        << trial;
  }
}

TEST_F(AnyGeometry, ACamerasAxesSplitAsTheyWereJoined) {
  for (int trial = 0; trial < 3000; ++trial) {
    const Mat3 affine{
        {{{between(0.1, 9), within(1), within(1)}, {0, between(0.1, 9), within(1)}, {0, 0, 1}}}};
    const CameraAxes axes{rotation_about(vector(3)), trial % 2 == 0, affine};
    const CameraAxes found = split_axes(joined(axes) * between(0.01, 100));
    ASSERT_EQ(found.mirrored, axes.mirrored) << trial;
    ASSERT_LT(distance(found.rotation, axes.rotation) + distance(found.affine, affine), 1e-9) << trial;
  }
}

}  // namespace
}  // namespace voxwatch
