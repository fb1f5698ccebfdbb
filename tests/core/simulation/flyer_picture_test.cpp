#include <gtest/gtest.h>

#include <algorithm>
#include <numbers>

#include "tests/core/simulation/pictures.h"

namespace voxwatch {
namespace {

using testing::rendered;

constexpr int kWidth = 200;
constexpr double kBackground = 100;

// The first camera stands at (100, 0, 0) and looks along -x with a focal length of 100 px, so that its right
// is +y. One bright flyer stays within a millimetre of `position`.
Scenario one_flyer_at(Vec3 position) {
  Scenario scenario;
  scenario.ring = {.radius_m = 100, .aim = {0, 0, 0}, .size = {kWidth, 100}, .field_of_view_deg = 90};
  scenario.picture = {.bits = {16}, .brightness = kBackground, .noise = 0};
  scenario.flyers = {.count = 1,
                     .limits = {Box{position, position}.grown(0.0006), 0.001, 0.001, 1},
                     .contrast = 80,
                     .shade = Shade::kBrighter};
  return scenario;
}

struct Light {
  double total = 0;
  Vec2 centre;
  int pixels = 0;
};

Light light_in(const std::vector<double>& levels, int first_row = 0, int last_row = 99) {
  Light light;
  for (int y = first_row; y <= last_row; ++y) {
    for (int x = 0; x < kWidth; ++x) {
      const double excess = levels[y * kWidth + x] - kBackground;
      light.total += excess;
      light.centre = light.centre + Vec2{1.0 * x, 1.0 * y} * excess;
      light.pixels += std::abs(excess) > 30 ? 1 : 0;
    }
  }
  light.centre = light.centre * (1 / light.total);
  return light;
}

TEST(FlyerPicture, ASpotFallsWhereAPinholePutsIt) {
  // 80 m ahead, 25 m to the right and 10.2 m up, from the centre (99.5, 49.5).
  const Light light = light_in(rendered(one_flyer_at({20, 25, 10.2})));
  EXPECT_NEAR(light.centre.x, 130.75, 0.003);
  EXPECT_NEAR(light.centre.y, 36.75, 0.003);
  EXPECT_NEAR(light.total, 80 * 2 * std::numbers::pi * 1.2 * 1.2, 0.5);
}

TEST(FlyerPicture, TheRingRunsAnticlockwise) {
  // The second camera stands at (0, 100, 0), and its right is -x.
  const Light light = light_in(rendered(one_flyer_at({15, 25, 0}), 1));
  EXPECT_NEAR(light.centre.x, 99.5 - 100.0 * 15 / 75, 0.003);
}

TEST(FlyerPicture, BarrelDistortionDrawsASpotInward) {
  Scenario scenario = one_flyer_at({0, 40, -30});
  scenario.ring.distortion[0] = -0.1;  // at a radius of 0.5, a factor of 0.975
  const Light light = light_in(rendered(scenario));
  EXPECT_NEAR(light.centre.x, 99.5 + 39, 0.003);
  EXPECT_NEAR(light.centre.y, 49.5 + 29.25, 0.003);
}

TEST(FlyerPicture, ADarkSpotHasItsContrastAtItsPeak) {
  Scenario scenario = one_flyer_at({0, 0.5, 0.5});
  scenario.picture.bits = {8};
  scenario.flyers.shade = Shade::kDarker;
  EXPECT_EQ(rendered(scenario)[49 * kWidth + 100], 20);
}

TEST(FlyerPicture, MixedFlyersAreDarkerAndBrighterInTurn) {
  Scenario scenario = one_flyer_at({0, 0.5, 0.5});
  scenario.flyers.shade = Shade::kMixed;
  EXPECT_NEAR(rendered(scenario)[49 * kWidth + 100], 20, 0.01);
  scenario.flyers.count = 2;
  EXPECT_NEAR(rendered(scenario)[49 * kWidth + 100], kBackground, 0.01);
}

TEST(FlyerPicture, LevelsClipAtBlackAndWhite) {
  Scenario scenario = one_flyer_at({0, 0.5, 0.5});
  scenario.flyers.contrast = 250;
  EXPECT_EQ(rendered(scenario)[49 * kWidth + 100], 255);
  scenario.flyers.shade = Shade::kDarker;
  EXPECT_EQ(rendered(scenario)[49 * kWidth + 100], 0);
}

TEST(FlyerPicture, ASpotOfNoWidthLightsTheNearestPixelAlone) {
  Scenario scenario = one_flyer_at({20, 25, 10.2});
  scenario.flyers.sigma_px = 0;
  const std::vector<double> levels = rendered(scenario);
  EXPECT_EQ(levels[37 * kWidth + 131], 180);
  EXPECT_EQ(light_in(levels).total, 80);
}

TEST(FlyerPicture, AFlyerBehindTheCameraLeavesNoMark) {
  EXPECT_EQ(light_in(rendered(one_flyer_at({150, 1, 1}))).total, 0);
}

TEST(FlyerPicture, ASpotOnTheEdgeIsCutInHalf) {
  const Light light = light_in(rendered(one_flyer_at({0, 100, 0})));
  EXPECT_NEAR(light.total, 80 * std::numbers::pi * 1.2 * 1.2, 0.5);
}

TEST(FlyerPicture, ABallsSizeFollowsItsDistance) {
  for (const double distance_m : {25.0, 50.0}) {
    Scenario scenario = one_flyer_at({100 - distance_m, 0, 0});
    scenario.flyers.radius_m = 5;
    const double radius_px = 100 * 5 / distance_m;
    const Light light = light_in(rendered(scenario));
    EXPECT_NEAR(std::sqrt(light.pixels / std::numbers::pi), radius_px, 0.3);
    EXPECT_LT(light.centre.y, 49.5) << "it is lit from above";
  }
}

TEST(FlyerPicture, ABallHidesWhatLiesBehindIt) {
  Scenario scenario = one_flyer_at({50, 0, 0});
  scenario.flyers.radius_m = 5;
  const double alone = rendered(scenario)[49 * kWidth + 99];
  scenario.flyers.count = 2;
  scenario.clouds.contrast = 50;
  EXPECT_NEAR(rendered(scenario)[49 * kWidth + 99], alone, 0.05);
}

// A fast flyer in view of a slow shutter, on a clock that starts late and runs fast.
class RollingShutter : public ::testing::Test {
 protected:
  RollingShutter() {
    scenario_.flyers.limits = {{{-20, -20, -30}, {20, 20, -20}}, 20, 20, 100};
    scenario_.cameras = Simulation(scenario_).cameras();
    scenario_.cameras[0].clock = {.offset_s = 0.25, .rate = 1.5, .readout_s = 0.2};
    // A flyer that comes straight at the camera would show nothing of the shutter.
    while (frame_ < 150 && std::abs(pinhole_at_row(100).x - pinhole_at_row(0).x) < 3) ++frame_;
  }

  // Where the flyer is while that row of the frame is exposed.
  Vec2 pinhole_at_row(double row) const {
    const Vec3 p = Simulation(scenario_).flights()[0].position(0.25 + 1.5 * frame_ / 30 + 0.2 * row / 100);
    return {99.5 + 100 * p.y / (100 - p.x), 49.5 - 100 * p.z / (100 - p.x)};
  }

  Scenario scenario_ = one_flyer_at({});
  int frame_ = 30;
};

TEST_F(RollingShutter, ShowsAFlyerWhereItIsWhenItsRowIsExposed) {
  const Vec2 drawn = light_in(rendered(scenario_, 0, frame_)).centre;
  ASSERT_GT(norm(pinhole_at_row(drawn.y) - pinhole_at_row(50)), 0.3);
  EXPECT_LT(norm(drawn - pinhole_at_row(drawn.y)), 0.005);
  const std::vector<Vec2> points = SimulatedCamera(Simulation(scenario_), 0).detections(frame_);
  ASSERT_EQ(points.size(), 1);
  EXPECT_LT(norm(points[0] - pinhole_at_row(points[0].y)), 1e-5);
}

TEST_F(RollingShutter, SlantsAWideFlyer) {
  scenario_.flyers.sigma_px = 4;
  const std::vector<double> levels = rendered(scenario_, 0, frame_);
  const auto middle = static_cast<int>(light_in(levels).centre.y);
  ASSERT_GT(std::abs(pinhole_at_row(middle + 4).x - pinhole_at_row(middle - 4).x), 0.1);
  for (const int row : {middle - 4, middle + 4}) {
    EXPECT_NEAR(light_in(levels, row, row).centre.x, pinhole_at_row(row).x, 0.01);
  }
}

TEST(FlyerDetections, ScatterByTheStatedError) {
  Scenario scenario = one_flyer_at({20, 25, 10.2});
  scenario.flyers.count = 4000;
  scenario.duration_s = 0.1;
  scenario.errors.detection_px = 0.5;
  Vec2 mean_square;
  for (const Vec2 point : SimulatedCamera(Simulation(scenario), 0).detections(0)) {
    mean_square =
        mean_square + Vec2{std::pow(point.x - 130.75, 2), std::pow(point.y - 36.75, 2)} * (1.0 / 4000);
  }
  EXPECT_NEAR(std::sqrt(mean_square.x), 0.5, 0.02);
  EXPECT_NEAR(std::sqrt(mean_square.y), 0.5, 0.02);
}

TEST(FlyerDetections, LeaveOutAFlyerThatIsOutOfThePicture) {
  EXPECT_TRUE(SimulatedCamera(Simulation(one_flyer_at({0, 0, 52})), 0).detections(0).empty());
}

}  // namespace
}  // namespace voxwatch
