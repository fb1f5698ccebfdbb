#include "core/simulation/simulation.h"

#include <gmock/gmock.h>

#include <algorithm>
#include <future>

#include "tests/core/simulation/pictures.h"

namespace voxwatch {
namespace {

using ::testing::HasSubstr;
using testing::rendered;
using ::testing::ThrowsMessage;

Scenario cloudy_scene() {
  Scenario scenario;
  scenario.ring.size = {161, 91};
  scenario.clouds.contrast = 40;
  return scenario;
}

TEST(Simulation, APairStandsAcrossItsStation) {
  const Simulation simulation(Scenario{.ring = {.stations = 4, .pair_spacing_m = 10, .height_m = 2}});
  ASSERT_EQ(simulation.cameras().size(), 8);
  EXPECT_EQ(simulation.cameras()[0].position, (Vec3{100, -5, 2}));
  EXPECT_EQ(simulation.cameras()[1].position, (Vec3{100, 5, 2}));
  EXPECT_LT(norm(*simulation.cameras()[2].position - Vec3{5, 100, 2}), 1e-9);
  EXPECT_EQ(simulation.cameras()[7].name, "cam8");
}

TEST(Simulation, TheSitesAimIsOffByTheStatedError) {
  const Simulation simulation(Scenario{.ring = {.stations = 9}, .errors = {.aim_px = 0.5}});
  double mean_square = 0;
  for (const SiteCamera& camera : simulation.site().cameras) {
    const Vec2 miss = camera.calibrated().project({0, 0, 40}).value() - Vec2{319.5, 179.5};
    mean_square += dot(miss, miss) / 9;
  }
  EXPECT_NEAR(std::sqrt(mean_square), 0.5, 1e-4);
  for (const SiteCamera& camera : simulation.cameras()) {
    EXPECT_LT(norm(camera.calibrated().project({0, 0, 40}).value() - Vec2{319.5, 179.5}), 1e-9);
  }
}

TEST(Simulation, TheSiteKnowsClocksThatAreSpreadOverAFrame) {
  const Simulation simulation(
      Scenario{.ring = {.stations = 20, .fps = 25}, .errors = {.clock_spread_frames = 1}});
  std::array<int, 4> in_quarter{};
  for (int i = 0; i < 20; ++i) {
    const double offset_s = simulation.cameras()[i].clock.offset_s;
    EXPECT_EQ(simulation.site().cameras[i].clock.offset_s, offset_s);
    EXPECT_EQ(SimulatedCamera(simulation, i).frame_count(), 250);
    ++in_quarter.at(static_cast<int>(std::floor(offset_s / 0.01)));
  }
  EXPECT_THAT(in_quarter, ::testing::Each(::testing::Ge(4)));
}

TEST(Simulation, TheTruthFallsOnTheSteps) {
  const Simulation simulation(Scenario{.duration_s = 2, .settings = {{"system.target_fps", "20"}}});
  const std::vector<Path> truth = simulation.truth();
  ASSERT_EQ(truth.size(), 5);
  ASSERT_EQ(truth[4].size(), 40);
  EXPECT_EQ(truth[4][39].time_s, 1.95);
  EXPECT_EQ(truth[4][39].position, simulation.flights()[4].position(1.95));
}

TEST(Simulation, TwoAtOnceKeepTheirOwnFlights) {
  const Simulation first(Scenario{.seed = 1});
  const Simulation second(Scenario{.seed = 2});
  EXPECT_NE(first.flights()[0].position(1), second.flights()[0].position(1));
  EXPECT_EQ(&Simulation(Scenario{.seed = 2}).flights(), &second.flights());
}

TEST(Simulation, AFrameIsTheSameInAnyOrderAndOnAnyThread) {
  const SimulatedCamera camera(Simulation(cloudy_scene()), 1);
  std::vector<std::future<std::vector<double>>> frames(4);
  for (int frame = 3; frame >= 0; --frame) {
    frames[frame] = std::async(std::launch::async, [&camera, frame] { return rendered(camera, frame); });
  }
  for (int frame = 0; frame < 4; ++frame)
    EXPECT_TRUE(frames[frame].get() == rendered(cloudy_scene(), 1, frame));
}

TEST(Simulation, ASourceGivesEachFrameInTurnAndEnds) {
  Scenario scenario = cloudy_scene();
  scenario.duration_s = 0.1;
  scenario.picture.bits = {8, 16};
  const auto source = open_simulated_source(Simulation(scenario), 3);
  ASSERT_EQ(source->info().format, (PictureFormat{{161, 91}, 16}));
  PicturePool pool(*source->info().format, 1);
  for (int i = 0; i < 3; ++i) {
    const Frame frame = source->next(&pool).value();
    EXPECT_EQ(frame.source_time_s, i / 30.0);
    EXPECT_TRUE(testing::levels_of(frame.picture) == rendered(scenario, 3, i));
  }
  EXPECT_FALSE(source->next(&pool));
}

TEST(Simulation, AnInterruptedSourceEnds) {
  const auto source = open_simulated_source(Simulation(Scenario{}), 0);
  PicturePool pool(*source->info().format, 1);
  source->interrupt();
  EXPECT_FALSE(source->next(&pool));
}

TEST(Simulation, RefusesAPictureOfAnotherFormat) {
  const SimulatedCamera camera(Simulation(Scenario{}), 0);
  EXPECT_THROW(camera.render(0, PicturePool({{640, 360}, 16}, 1).take()), std::invalid_argument);
}

TEST(Simulation, AnotherWidthKeepsTheFieldOfViewOfEachCamera) {
  Scenario scenario{.ring = {.size = {400, 200}, .field_of_view_deg = 90}};
  const SiteCamera of_ring = Simulation(overridden(scenario, {.width = 100})).cameras()[0];
  scenario.cameras = Simulation(scenario).cameras();
  scenario.cameras[1].size = {800, 600};
  const SiteCamera of_site = Simulation(overridden(scenario, {.width = 200})).cameras()[0];
  for (const SiteCamera& camera : {of_ring, of_site}) {
    EXPECT_EQ(camera.size, (PictureSize{100, 50}));
    EXPECT_NEAR(camera.focal_px->y, 50, 1e-9);
    EXPECT_EQ(camera.centre_px, (Vec2{49.5, 24.5}));
  }
}

TEST(Simulation, ChecksAScenarioThatWasBuiltInCode) {
  EXPECT_THAT([] { return Simulation(Scenario{.ring = {.fps = 0}}); },
              ThrowsMessage<InputError>(HasSubstr("scenario.ring.fps: expected a number from 0.1 to 1000")));
  EXPECT_THAT([] { return Simulation(overridden({}, {.duration_s = 600, .flyers = 1000})); },
              ThrowsMessage<InputError>(HasSubstr("1000 flyers for 600 s is too much")));
  EXPECT_THAT([] { return Simulation(Scenario{.ring = {.aim = {100, 0, 0}}}); },
              ThrowsMessage<InputError>(HasSubstr("is where a camera stands")));
}

}  // namespace
}  // namespace voxwatch
