// A recording that lacks the beginning of its run, or a part of it, still replays exactly.
#include <atomic>

#include "core/engine/run_tap.h"
#include "core/recording/checkpoints.h"
#include "core/recording/database.h"
#include "core/recording/step_codec.h"
#include "core/tracking/fusion.h"
#include "tests/core/recording/recorded_run.h"

namespace voxwatch::testing {
namespace {

class Checkpoints : public RecordedRun {
 protected:
  void stage(const Scenario& scenario, const std::string& preset) {
    simulation_ = Simulation(scenario);
    site_ = simulation_.site();
    const RecordingSettings recording = settings_.recording;
    settings_ = load_settings({.preset = preset});
    settings_.recording = recording;
  }

  std::string table_from(double time_s) const {
    std::string table;
    for (const Snapshot& step : steps_) table += step.fusion.time_s >= time_s ? track_rows(step.fusion) : "";
    return table;
  }

  // From its first step, in which tracks already stand.
  void expect_exact_replay() {
    const StepRecord first = Recording(folder_).extent().value_or(Extent{}).first;
    ASSERT_GT(first.serial, 0);
    ASSERT_GT(first.tracks, 0);
    EXPECT_EQ(replayed(), table_from(first.time_s));
    EXPECT_EQ(report_.differs_from_s, std::nullopt);
    EXPECT_EQ(report_.notices, std::vector<std::string>{});
  }

  void expect_fresh_start(std::string_view cause, const Retracking& request = {}) {
    EXPECT_FALSE(replayed(request).empty());
    EXPECT_TRUE(report_.afresh && report_.differs_from_s == 1);
    ASSERT_FALSE(report_.notices.empty());
    EXPECT_TRUE(mentions(report_.notices.back(), {"at 1.00 s", cause, "other ids"}));
  }

  void change(const char* sql) const { Database(folder_ / "recording.sqlite", "mode=rw").script(sql); }
};

TEST_F(Checkpoints, CarryPointsAimsAndHeldFramesIntoARecordingBegunInMidRun) {
  Scenario scenario = three_flyers(2.5);
  scenario.errors = {.aim_px = 0.7, .clock_spread_frames = 1};
  stage(scenario, "sky");
  settings_.system.target_fps = 70;  // so that most steps rest on frames of earlier ones
  first_recorded_step_ = 101;
  record([&](Engine& engine, const Snapshot& snapshot) {
    Settings changed = settings_;
    changed.carving.tolerance_px = snapshot.step < 120 ? 4 : 2.5;
    if (snapshot.step == 80 || snapshot.step == 120) engine.retune(changed);
  });
  expect_exact_replay();
}

TEST_F(Checkpoints, CarryBodies) {
  Scenario scenario = three_flyers(1.5);
  scenario.flyers.radius_m = 3;
  stage(scenario, "close");
  settings_.motion.binning = 2;
  settings_.motion.merge_px = 4;
  settings_.tracking.max_speed_mps = 15;
  first_recorded_step_ = 25;
  record();
  expect_exact_replay();
}

TEST_F(Checkpoints, CarryTheSearchForFaintObjects) {
  Scenario scenario = three_flyers(2);
  scenario.ring.stations = 10;
  scenario.flyers.count = 12;
  scenario.flyers.sigma_px = 0;
  scenario.flyers.contrast = 14;
  stage(scenario, "faint");
  first_recorded_step_ = 24;
  record();
  ASSERT_TRUE(steps_.back().fusion.faint);
  expect_exact_replay();
}

TEST_F(Checkpoints, StandWhereRetentionCuts) {
  settings_.recording.max_age_days = 1.0 / 86'400;
  last_for(3.5);
  record();
  expect_exact_replay();
}

TEST_F(Checkpoints, LetASpanKeepItsIdsAlsoUnderOtherSettings) {
  Scenario scenario = three_flyers(9);
  scenario.ring.fps = 10;
  stage(scenario, "sky");
  settings_.system.target_fps = 10;
  record();
  change("DELETE FROM motion WHERE step<50");  // it has no need of these
  Retracking request;
  request.span.from_s = 8.5;
  EXPECT_EQ(replayed(request), table_from(8.5));
  EXPECT_EQ(report_.differs_from_s, std::nullopt);

  request.tune = with([](Settings& settings) { settings.tracking.cruise_jerk = 3; }).tune;
  FusionResult last;
  report_ = track_again(folder_, request, [&](const FusionResult& step) { last = step; });
  EXPECT_TRUE(report_.differs_from_s && !report_.afresh);
  ASSERT_EQ(last.tracks.size(), 3);
  for (int i = 0; i < 3; ++i) {
    EXPECT_EQ(last.tracks[i].id, steps_.back().fusion.tracks[i].id);
    EXPECT_LT(norm(last.tracks[i].position - steps_.back().fusion.tracks[i].position), 0.5);
  }
}

TEST_F(Checkpoints, FollowEachGap) {
  std::atomic<bool> released = false;
  disk_.before_write = [&] { released.wait(false); };
  settings_.recording.queue_mb = 1;
  const EngineDescription run{std::make_shared<const Site>(site_), settings_, watched_volume(site_)};
  const auto settings = std::make_shared<const Settings>(settings_);
  last_for(3);
  const std::filesystem::path gapped = std::exchange(folder_, scratch_ / "source of motion");
  const DiskStandIn slow_disk = std::exchange(disk_, {});
  record();

  // The same motion goes through a live tap, padded so that the queue is soon full.
  const Recording source(std::exchange(folder_, gapped));
  Recorder recorder(run, folder_, settings_.recording, slow_disk);
  const auto tap = recorder.tap();
  tap->begin(true);
  const auto backend = open_backend(settings_);
  Fusion fusion(site_, run.volume, settings_, *backend);
  for (const Snapshot& snapshot : steps_) {
    Step step = source.motion_at(snapshot.step).value_or(StepMotion{}).step;
    auto padded = std::make_shared<MotionPacket>(*step.packets.at(0));
    if (!released) padded->blobs.reserve(700);
    step.packets[0] = padded;
    std::shared_ptr<const Checkpoint> checkpoint;
    if (tap->wants_checkpoint(step.number)) checkpoint = std::make_shared<Checkpoint>(fusion.checkpoint());
    fusion.advance(step);
    tap->take_step({step, snapshot, settings, run.site, {}, checkpoint});
    if (recorder.status().steps_lost < 15 || released.exchange(true)) continue;
    released.notify_all();
    while (recorder.status().steps <= snapshot.step - 15) recorder.wait(0.01);
  }
  released = true;
  released.notify_all();
  recorder.stop();
  ASSERT_TRUE(recorder.wait(100));
  ASSERT_EQ(recorder.status().steps_lost, 15);
  ASSERT_EQ(Recording(folder_).extent().value_or(Extent{}).last.serial, 89);
  EXPECT_EQ(replayed(), stored_table());
  EXPECT_EQ(report_.steps, 75);
  ASSERT_EQ(report_.notices.size(), 1);
  EXPECT_TRUE(mentions(report_.notices[0], {"has a gap"}));
}

TEST_F(Checkpoints, ThatDoNotFitGiveAFreshStartAndANotice) {
  first_recorded_step_ = 30;
  record();
  Site bent = site_;
  bent.cameras[0].centre_px = *bent.cameras[0].centre_px + Vec2{1, 0};
  expect_fresh_start("the calibration", {.site = std::make_shared<const Site>(bent)});
  expect_fresh_start("tracking.refine_aim", with([](Settings& one) { one.tracking.refine_aim = false; }));

  Checkpoint cut = load_checkpoint(Recording(folder_), 30).checkpoint.value_or(Checkpoint{});
  cut.state.resize(cut.state.size() - 100);
  Database(folder_ / "recording.sqlite", "mode=rw")
      .run("UPDATE checkpoints SET data=?", Binary{encode_checkpoint(cut, 30)});
  expect_fresh_start("of another build");
  const std::string after_half_a_restore = replayed();
  change("UPDATE checkpoints SET data=substr(data, 1, 500)");
  expect_fresh_start("is damaged");
  change("UPDATE checkpoints SET release='0.0.0'");
  expect_fresh_start("of another release");
  change("DROP TABLE checkpoints");
  expect_fresh_start("no checkpoint");
  EXPECT_EQ(replayed(), after_half_a_restore);
}

}  // namespace
}  // namespace voxwatch::testing
