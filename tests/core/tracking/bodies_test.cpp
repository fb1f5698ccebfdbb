#include <gtest/gtest.h>

#include "core/tracking/body_finder.h"
#include "tests/core/tracking/staged_scene.h"

namespace voxwatch::testing {
namespace {

TEST(BodyFinder, JoinsPiecesAcrossSmallGapsAndWeighsThemByVolume) {
  const std::vector<Voxel> voxels{{{0, 0, 0}, 2, 3}, {{2, 0, 0}, 1, 3}, {{9, 0, 0}, 1, 3}};
  const std::vector<Body> bodies = find_bodies(voxels, 1.5);
  ASSERT_EQ(bodies.size(), 2);
  EXPECT_NEAR(bodies[0].centre.x, 2 / 9.0, 1e-12);
  EXPECT_EQ(bodies[0].volume_m3, 9);
  EXPECT_EQ(bodies[0].bounds.size(), (Vec3{3.5, 2, 2}));
  EXPECT_EQ(find_bodies(voxels, 12).size(), 1);
}

TEST(BodyFinder, KeepsWhatOnlyTwoCamerasHoldOutOfABetterBody) {
  const std::vector<Voxel> voxels{{{0, 0, 0}, 2, 2}, {{1.5, 0, 0}, 1, 4}};
  const std::vector<Body> bodies = find_bodies(voxels, 1);
  ASSERT_EQ(bodies.size(), 2);
  EXPECT_EQ(bodies[0].centre.x, 1.5);
}

StagedScene balls(int cameras) {
  StagedScene scene(cameras);
  scene.radius_m = 2;
  scene.settings.objects = {ObjectModel::kBody, 1};
  scene.settings.carving.agreement = 0.8;
  return scene;
}

TEST(Bodies, AWideObjectIsOneTrackWithAnExtent) {
  StagedScene scene = balls(4);
  scene.objects = {flying({-5, 0, 40}, {6, 2, 0})};
  const auto steps = scene.run(1);
  EXPECT_EQ(track_count(steps), 1);
  EXPECT_LT(mean_error_m(steps, scene.objects[0], 0.5), 0.2);
  const Vec3 extent_m = steps.back().tracks.at(0).extent_m;
  for (int axis = 0; axis < 3; ++axis) {
    EXPECT_GT(extent_m[axis], 4);
    EXPECT_LT(extent_m[axis], 8);
  }
}

TEST(Bodies, OneCameraThatHasGoneDarkVetoesNothing) {
  StagedScene scene = balls(4);
  scene.objects = {flying({-5, 0, 40}, {6, 2, 0})};
  scene.shows = [](int camera, double) { return camera != 1; };
  const auto steps = scene.run(1);
  EXPECT_EQ(track_count(steps), 1);
  EXPECT_LT(mean_error_m(steps, scene.objects[0], 0.5), 0.4);
}

TEST(Bodies, KeepTheirIdsWhenTheyBrushPastOneAnother) {
  StagedScene scene = balls(5);
  scene.objects = {flying({-12, 2.2, 40}, {10, 0, 0}), flying({12, -2.2, 40}, {-10, 0, 0})};
  const auto steps = scene.run(2.4);
  EXPECT_EQ(track_count(steps), 2);
  for (const Motion& object : scene.objects) {
    EXPECT_EQ(nearest_track(steps[10], object).id, nearest_track(steps.back(), object).id);
    EXPECT_LT(mean_error_m(steps, object, 0.5), 0.6);
  }
}

}  // namespace
}  // namespace voxwatch::testing
