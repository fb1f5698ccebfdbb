#include <gtest/gtest.h>

#include <algorithm>
#include <latch>
#include <limits>

#include "core/compute/backend.h"
#include "core/engine/detector.h"
#include "core/engine/local_engine.h"
#include "core/engine/tables.h"
#include "core/simulation/simulated_camera.h"
#include "tests/support/gpu.h"

namespace voxwatch::testing {
namespace {

constexpr int kEndless = std::numeric_limits<int>::max();
constexpr double kPatienceS = 120;  // only a hang takes so long

// Frames with nothing in them.
class ScriptedSource final : public FrameSource {
 public:
  ScriptedSource(
      int frames, double fps, std::function<void()> at_end = [] {})
      : info_{.kind = SourceKind::kDetections, .fps = fps}, frames_(frames), at_end_(std::move(at_end)) {}

  const SourceInfo& info() const override { return info_; }
  std::optional<Frame> next(PicturePool* /*pool*/) override {
    if (interrupted()) return std::nullopt;
    before_frame(played_);
    if (played_ < frames_) return Frame{played_++ / info_.fps};
    if (!last_words.empty()) notice(last_words);
    at_end_();
    return std::nullopt;
  }

  std::string last_words;
  std::function<void(int)> before_frame = [](int) {};

 private:
  SourceInfo info_;
  int frames_;
  int played_ = 0;
  std::function<void()> at_end_;
};

Scenario small_scene() {
  Scenario scenario;
  scenario.duration_s = 1;
  scenario.ring.size = {320, 180};
  scenario.flyers.count = 3;
  scenario.errors.clock_spread_frames = 1;
  return scenario;
}

class EngineTest : public ::testing::Test {
 protected:
  EngineTest() {
    site_.cameras.resize(2);
    for (SiteCamera& camera : site_.cameras) camera.clock = {};
    settings_.system = {BackendChoice::kCpu, 10};
    settings_.ring_capacity = 3;
  }

  ScriptedSource& script(int frames, double fps = 10, std::function<void()> at_end = [] {}) {
    options_.sources.push_back(std::make_unique<ScriptedSource>(frames, fps, std::move(at_end)));
    return static_cast<ScriptedSource&>(*options_.sources.back());
  }

  void simulate(const Scenario& scenario) {
    const Simulation simulation(scenario);
    site_ = simulation.site();
    settings_.system.target_fps = 30;
    for (int i = 0; i < std::ssize(site_.cameras); ++i)
      options_.sources.push_back(open_simulated_source(simulation, i));
  }

  void open() {
    steps_.clear();
    options_.on_step = [this](const Snapshot& snapshot) {
      steps_.push_back(snapshot);
      after_step_(snapshot);
    };
    engine_ = open_engine(std::make_shared<const Site>(site_), settings_, std::exchange(options_, {}));
  }

  EngineState run() {
    open();
    engine_->start();
    EXPECT_TRUE(engine_->wait(kPatienceS));
    return engine_->state();
  }

  std::string table_of(const Scenario& scenario) {
    simulate(scenario);
    EXPECT_EQ(run(), EngineState::kFinished);
    std::string table;
    for (const Snapshot& step : steps_) table += track_rows(step.fusion);
    return table;
  }

  const CameraStatus& at_last(int camera) const { return steps_.at(steps_.size() - 1).cameras.at(camera); }

  Site site_ = Simulation(small_scene()).site();
  Settings settings_;
  EngineOptions options_;
  std::function<void(const Snapshot&)> after_step_ = [](const Snapshot&) {};
  std::vector<Snapshot> steps_;
  std::unique_ptr<Engine> engine_;
};

TEST_F(EngineTest, EachFrameReachesTheFirstStepAtOrAfterItsSiteTime) {
  // In milliseconds, the first camera's frames fall at 0, 20, 40... and the second's at 130, 380, 630...
  site_.cameras[1].clock = {.offset_s = 0.13, .rate = 2};
  script(51, 50);
  script(4, 8);
  settings_.ring_capacity = 1;
  ASSERT_EQ(run(), EngineState::kFinished);
  ASSERT_EQ(steps_.size(), 11U);
  const std::vector second_frames{0, 0, 1, 1, 2, 2, 2, 3, 3, 4, 4};
  for (int i = 0; i <= 10; ++i) {
    EXPECT_EQ(steps_[i].step, i);
    EXPECT_DOUBLE_EQ(steps_[i].fusion.time_s, i / 10.0);
    EXPECT_EQ(steps_[i].cameras[0].frames, 1 + 5 * i);
    EXPECT_EQ(steps_[i].cameras[1].frames, second_frames[i]);
  }
  EXPECT_EQ(steps_[1].cameras[1].state, CameraState::kWaiting);
  EXPECT_EQ(steps_[8].cameras[1].state, CameraState::kWatching);
  EXPECT_EQ(steps_[9].cameras[1].state, CameraState::kEnded);
  EXPECT_EQ(at_last(0).dropped, 0);
  EXPECT_EQ(engine_->newest()->step, 10);
}

TEST_F(EngineTest, OfflineItLeapsAGapInWhichNothingIsTracked) {
  site_.cameras[1].clock.offset_s = 1e8;
  script(3);
  script(2);
  ASSERT_EQ(run(), EngineState::kFinished);
  EXPECT_EQ(steps_.size(), 5U);
}

TEST_F(EngineTest, OfflineTheTracksDependOnNeitherThreadsNorQueuesNorExtras) {
  settings_.cpu_threads = 1;
  settings_.ring_capacity = 1;
  const std::string table = table_of(small_scene());
  EXPECT_FALSE(table.empty());
  engine_.reset();
  settings_.cpu_threads = 8;
  settings_.ring_capacity = 6;
  options_.voxels = true;
  options_.preview_side_px = 64;
  EXPECT_EQ(table_of(small_scene()), table);
  EXPECT_FALSE(steps_.at(20).fusion.voxels.empty());
}

TEST_F(EngineTest, CudaGivesTheTracksThatTheCpuGives) {
  Settings any;
  any.system.backend = BackendChoice::kAuto;
  if (const auto backend = open_backend(any); backend->name() != "cuda") {
    skip_or_fail_without_gpu(backend->detail());
    return;
  }
  const std::string table = table_of(small_scene());
  EXPECT_EQ(engine_->description().backend, "cpu");
  EXPECT_FALSE(table.empty());
  settings_.system.backend = BackendChoice::kCuda;
  EXPECT_EQ(table_of(small_scene()), table);
  EXPECT_EQ(engine_->description().backend, "cuda");
}

TEST_F(EngineTest, CamerasOfDifferentSizeDepthAndRateFindTheFlyersTogether) {
  Scenario scenario = small_scene();
  scenario.cameras = Simulation(scenario).cameras();
  scenario.cameras[1] = Simulation(overridden(scenario, {.width = 403})).cameras()[1];
  scenario.cameras[2].fps = 25;
  scenario.cameras[3].fps = 60;
  for (SiteCamera& camera : scenario.cameras) camera.clock = {};
  scenario.errors = {};
  scenario.picture.bits = {8, 16};
  options_.preview_side_px = 100;
  simulate(scenario);
  ASSERT_EQ(run(), EngineState::kFinished);
  EXPECT_EQ(at_last(2).frames, 25);
  EXPECT_EQ(at_last(3).frames, 60);
  EXPECT_EQ(at_last(0).preview->size.width, 320 / 4);
  EXPECT_EQ(at_last(1).preview->binning, 5);
  EXPECT_EQ(at_last(1).preview->bits, 16);
  const FusionResult& late = steps_.at(27).fusion;
  const Simulation simulation(scenario);
  for (const Flight& flight : simulation.flights()) {
    EXPECT_TRUE(std::ranges::any_of(late.tracks, [&](const TrackPoint& track) {
      return norm(track.position - flight.position(late.time_s)) < 0.5;
    }));
  }
}

TEST_F(EngineTest, LiveItDropsTheOldestFramesAndCountsThem) {
  constexpr int kFrames = 200;
  constexpr double kFps = 10'000;
  std::latch first_step(1), source_ended(1);
  script(kFrames, kFps, [&] { source_ended.count_down(); }).before_frame = [&](int frame) {
    if (frame == 2) first_step.wait();
  };
  script(0);
  settings_.system.target_fps = kFps;
  options_.live = true;
  after_step_ = [&](const Snapshot& snapshot) {
    if (snapshot.step == 0) first_step.count_down();
    source_ended.wait();
  };
  ASSERT_EQ(run(), EngineState::kFinished);
  // The step in hand, those collated ahead, one being judged, and the queue.
  EXPECT_LE(at_last(0).frames, 1 + 3 + 1 + 3);
  EXPECT_EQ(at_last(0).frames + at_last(0).drops.queue, kFrames);
  EXPECT_EQ(at_last(0).dropped, at_last(0).drops.queue);
  for (int back = 1; back <= 3; ++back)
    EXPECT_DOUBLE_EQ(steps_.at(steps_.size() - back).cameras[0].last_frame_time_s, (kFrames - back) / kFps);
}

TEST_F(EngineTest, APauseHoldsTheRunAndLosesNoFrame) {
  script(100);
  script(100);
  std::latch paused(1);
  after_step_ = [&](const Snapshot& snapshot) {
    if (snapshot.step != 2) return;
    engine_->set_paused(true);
    paused.count_down();
  };
  open();
  engine_->start();
  paused.wait();
  EXPECT_FALSE(engine_->wait(0.05));
  EXPECT_EQ(engine_->state(), EngineState::kPaused);
  engine_->set_paused(false);
  ASSERT_TRUE(engine_->wait(kPatienceS));
  EXPECT_EQ(engine_->state(), EngineState::kFinished);
  EXPECT_EQ(at_last(1).frames, 100);
}

TEST_F(EngineTest, StopPublishesTheStepInHandAndNoOtherEvenWhilePaused) {
  script(kEndless);
  script(kEndless);
  after_step_ = [&](const Snapshot& snapshot) {
    if (snapshot.step != 5) return;
    engine_->set_paused(true);
    engine_->stop();
  };
  ASSERT_EQ(run(), EngineState::kStopped);
  EXPECT_EQ(engine_->newest()->step, 5);
  EXPECT_TRUE(engine_->take_events().empty());
}

TEST_F(EngineTest, StoppedBeforeItsStartItNeverRuns) {
  script(5);
  script(5);
  open();
  EXPECT_EQ(engine_->state(), EngineState::kReady);
  engine_->stop();
  engine_->start();
  EXPECT_TRUE(engine_->wait(0));
  EXPECT_EQ(engine_->state(), EngineState::kStopped);
  EXPECT_EQ(engine_->newest(), nullptr);
}

TEST_F(EngineTest, ItsDestructorEndsAWaitForAFrameThatIsHoursAway) {
  script(2, 1e-4);
  script(2, 1e-4);
  options_.live = true;
  std::latch stepped(1);
  after_step_ = [&](const Snapshot& snapshot) { stepped.count_down(snapshot.step == 0 ? 1 : 0); };
  open();
  engine_->start();
  stepped.wait();
  engine_.reset();
  EXPECT_EQ(at_last(0).frames, 1);
}

TEST_F(EngineTest, AFaultEndsThatCameraAloneAndIsToldAfterItsNotices) {
  script(20);
  script(4, 10, [] { throw InputError("south.mp4 is cut short"); }).last_words = "frame 5 is damaged";
  ASSERT_EQ(run(), EngineState::kFinished);
  EXPECT_EQ(at_last(0).frames, 20);
  EXPECT_EQ(at_last(0).state, CameraState::kEnded);
  EXPECT_EQ(at_last(1).frames, 4);
  EXPECT_EQ(at_last(1).state, CameraState::kFaulted);
  const std::vector<Event> events = engine_->take_events();
  ASSERT_EQ(events.size(), 2U);
  EXPECT_EQ(events[0].text, "frame 5 is damaged");
  EXPECT_EQ(events[1].kind, EventKind::kInputFault);
  EXPECT_EQ(events[1].text, "south.mp4 is cut short");
}

TEST_F(EngineTest, AFaultThatIsNotTheInputsNamesItsCamera) {
  site_.cameras[0].name = "north";
  script(0, 10, [] { throw std::runtime_error("no memory"); });
  script(3);
  ASSERT_EQ(run(), EngineState::kFinished);
  const Event event = engine_->take_events().at(0);
  EXPECT_EQ(event.kind, EventKind::kFault);
  EXPECT_EQ(event.text, "camera 'north': no memory");
}

TEST_F(EngineTest, WhatOnStepThrowsFailsTheRun) {
  script(kEndless);
  script(kEndless);
  after_step_ = [](const Snapshot& snapshot) {
    if (snapshot.step == 3) throw std::runtime_error("the disk is full");
  };
  ASSERT_EQ(run(), EngineState::kFailed);
  engine_->stop();
  EXPECT_EQ(engine_->state(), EngineState::kFailed);
  EXPECT_EQ(steps_.size(), 4U);
  EXPECT_EQ(engine_->take_events().at(0).text, "the disk is full");
}

TEST_F(EngineTest, ADurationCountsFromTheFirstFrameOfAnyCamera) {
  site_.cameras[0].clock.offset_s = 5.5;
  site_.cameras[1].clock.offset_s = 5;
  script(kEndless);
  script(kEndless);
  options_.duration_s = 2;
  ASSERT_EQ(run(), EngineState::kFinished);
  EXPECT_EQ(engine_->description().first_time_s, 5);
  EXPECT_EQ(engine_->description().last_time_s, 7);
  EXPECT_EQ(at_last(0).frames, 15);
  EXPECT_EQ(at_last(1).frames, 20);
}

TEST_F(EngineTest, ACameraPastItsBudgetIsCountedEachTimeButToldOfOnce) {
  settings_.motion.max_lit_share = 0.0001;  // six pixels, less than one flyer
  simulate(small_scene());
  ASSERT_EQ(run(), EngineState::kFinished);
  EXPECT_GT(at_last(0).overflows, 1);
  EXPECT_EQ(steps_.at(20).cameras[0].state, CameraState::kOverflowed);
  EXPECT_EQ(engine_->take_events().size(), site_.cameras.size());
}

TEST_F(EngineTest, TheDetectorGivesTheFramesBeforeAFaultAndStopsWhenAsked) {
  const auto backend = open_backend(settings_);
  int frames = 0;
  const auto up_to_five = [&](const MotionPacket&, std::span<const std::string>) { return ++frames < 5; };
  ScriptedSource broken(3, 10, [] { throw InputError("cut short"); });
  EXPECT_THROW(detect_motion("north", broken, *backend, settings_, up_to_five), InputError);
  EXPECT_EQ(frames, 3);
  ScriptedSource endless(kEndless, 10);
  detect_motion("north", endless, *backend, settings_, up_to_five);
  EXPECT_EQ(frames, 5);
}

}  // namespace
}  // namespace voxwatch::testing
