#include <gmock/gmock.h>

#include <map>

#include "core/engine/local_engine.h"
#include "core/scoring/score.h"
#include "core/simulation/scenario_file.h"
#include "core/simulation/simulated_camera.h"

namespace voxwatch::testing {
namespace {

using ::testing::HasSubstr;

constexpr double kBumpS = 4;

// Tracks the demo's flyers, and takes each correction as soon as it is offered.
class Drift : public ::testing::Test {
 protected:
  void run(const std::string& changes) {
    const Simulation simulation(read_scenario("scenario:demo,duration_s=16," + changes));
    truth_ = simulation.truth();
    Site site = simulation.site();
    Settings settings;
    settings.system.backend = BackendChoice::kCpu;
    std::unique_ptr<Engine> engine;
    EngineOptions options;
    options.on_step = [&](const Snapshot& step) {
      for (const TrackPoint& track : step.fusion.tracks)
        paths_[track.id].push_back({step.fusion.time_s, track.position});
      for (const Event& event : engine->take_events()) {
        if (!event.alert || event.alert->rule != AlertRule::kCameraMoved) continue;
        alerts_.push_back(*event.alert);
        if (!event.alert->correction || !event.alert->camera) continue;
        site.cameras[*event.alert->camera].camera_from_world = event.alert->correction->camera_from_world;
        site.cameras[*event.alert->camera].clock.offset_s = event.alert->correction->clock_offset_s;
        ++site.revision;
        engine->revise(std::make_shared<const Site>(site));
      }
    };
    for (int i = 0; i < std::ssize(site.cameras); ++i)
      options.sources.push_back(open_simulated_source(simulation, i));
    engine = open_engine(std::make_shared<const Site>(site), settings, std::move(options));
    engine->start();
    ASSERT_TRUE(engine->wait(200));
  }

  double error_m(double from_s, double until_s) const {
    std::vector<Path> tracks;
    tracks.reserve(paths_.size());
    for (const auto& [id, path] : paths_) tracks.push_back(path);
    return score_tracks(tracks, truth_, {.from_s = from_s, .until_s = until_s}).mean_error_m.value_or(1);
  }

  void expect_named_and_mended(const std::string& words) const {
    ASSERT_EQ(alerts_.size(), 2);
    EXPECT_THAT(alerts_[0].text, HasSubstr(words));
    EXPECT_EQ(alerts_[0].camera, 2);
    EXPECT_GT(alerts_[0].site_time_s, kBumpS);
    EXPECT_LT(alerts_[0].site_time_s, kBumpS + 10);
    EXPECT_FALSE(alerts_[1].open);
    const double before_m = error_m(2, kBumpS);
    EXPECT_GT(error_m(kBumpS + 1, alerts_[0].site_time_s), 1.5 * before_m);
    EXPECT_LT(error_m(14, 16), 1.25 * before_m);
  }

  std::vector<Path> truth_;
  std::map<std::uint32_t, Path> paths_;
  std::vector<Alert> alerts_;
};

TEST_F(Drift, ACameraTurnedByAFifthOfADegreeIsNamedAndItsCorrectionRestoresTheError) {
  run("errors.aim_px=0,bump.cameras=[cam3],bump.at_s=4,bump.turn_deg=0.2");
  expect_named_and_mended("Camera 'cam3' has turned by 0.");
}

TEST_F(Drift, AClockThatHasSlippedIsNamedAndItsCorrectionRestoresTheError) {
  run("errors.aim_px=0,bump.cameras=[cam3],bump.at_s=4,bump.turn_deg=0,bump.slip_s=-0.1");
  expect_named_and_mended("The clock of camera 'cam3' has slipped by -");
}

TEST_F(Drift, ACameraTurnedFarBeyondTheToleranceIsNamedToo) {
  run("flyers.count=4,bump.cameras=[cam3],bump.at_s=4,bump.turn_deg=0.8");
  ASSERT_FALSE(alerts_.empty());
  EXPECT_THAT(alerts_[0].text, HasSubstr("Camera 'cam3' has turned by 0."));
}

TEST_F(Drift, OneFlyerIsEnoughToNameACameraThatWasCalm) {
  run("flyers.count=1,bump.cameras=[cam3],bump.at_s=7,bump.turn_deg=0.2");
  ASSERT_FALSE(alerts_.empty());
  EXPECT_THAT(alerts_[0].text, HasSubstr("Camera 'cam3' has turned by 0."));
}

TEST_F(Drift, SmallErrorsAndShakeRaiseNoAlert) {
  run("errors.aim_px=1,shake.cameras=[cam2],leaves.cameras=[cam1]");
  EXPECT_TRUE(alerts_.empty());
}

}  // namespace
}  // namespace voxwatch::testing
