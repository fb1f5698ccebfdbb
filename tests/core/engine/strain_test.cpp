// Live runs whose cameras are held up, away for a while, or too slow to decode.
#include <gtest/gtest.h>

#include <atomic>
#include <thread>

#include "core/capture/live_source.h"
#include "core/control/regime.h"
#include "core/engine/camera_reader.h"
#include "core/engine/local_engine.h"
#include "core/simulation/simulated_camera.h"
#include "tests/support/eventually.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

using namespace std::chrono_literals;

// A camera with twenty frames ready at once, each of which seems `lag_s` older than the last.
class Burst final : public FrameSource {
 public:
  static constexpr int kFrames = 20;

  Burst(const PlayClock& clock, double lag_s) : clock_(clock), lag_s_(lag_s) {}

  const SourceInfo& info() const override { return info_; }
  Link link() const override { return {.ended = given_ == kFrames}; }
  std::optional<Frame> next(PicturePool* /*pool*/) override {
    if (given_ == kFrames) return std::nullopt;
    return Frame{clock_.now_s() - lag_s_ * given_++};
  }

 private:
  SourceInfo info_{.live = true};
  const PlayClock& clock_;
  double lag_s_;
  int given_ = 0;
};

// How many of a burst's frames pass a queue of three, from which one is taken every 20 ms.
int frames_kept(bool priority, double lag_s) {
  const Settings settings;
  const auto site = std::make_shared<const Site>(Simulation(Scenario{}).site());
  PlayClock clock(true, WallClock::now() - 100s);
  Collator collator(1, settings.ring_capacity);
  collator.close_steps_at({.now_s = [&] { return clock.now_s(); }, .steps_per_s = 30, .real_time = true});
  EventLog events;
  const Controls controls(settings, site);
  const OutlookBoard outlooks;
  CameraReader reader(0, site->cameras[0], std::make_unique<Burst>(clock, lag_s), allocate_pageable,
                      {collator, clock, events, controls, outlooks, settings, true, 1e9});
  reader.set_priority(priority);
  const std::jthread reading([&] { reader.read(); });
  int kept = 0;
  for (; reader.take(); ++kept) std::this_thread::sleep_for(20ms);
  return kept;
}

TEST(FullQueue, CostsAPriorityCameraNoFrameUnlessItIsFarBehind) {
  EXPECT_LT(frames_kept(false, 0), Burst::kFrames);
  EXPECT_EQ(frames_kept(true, 0), Burst::kFrames);
  EXPECT_LT(frames_kept(true, 0.5), Burst::kFrames);
}

class Strain : public ::testing::Test {
 protected:
  Strain() {
    settings_.system.backend = BackendChoice::kCpu;
    // However busy the machine is, no frame is lost and only the test decides.
    settings_.ring_capacity = 100;
    settings_.live.deadline_ms = 60'000;
    settings_.adaptive.dropping.target_latency_ms = 100'000;
  }

  Settings settings_;
};

// Leaves out the frames between two times.
class Interrupted final : public FrameSource {
 public:
  Interrupted(std::unique_ptr<FrameSource> source, double from_s, double until_s)
      : source_(std::move(source)), from_s_(from_s), until_s_(until_s) {}

  const SourceInfo& info() const override { return source_->info(); }
  std::optional<Frame> next(PicturePool* pool) override {
    while (true) {
      std::optional<Frame> frame = source_->next(pool);
      if (!frame || frame->source_time_s <= from_s_ || frame->source_time_s >= until_s_) return frame;
    }
  }

 private:
  std::unique_ptr<FrameSource> source_;
  double from_s_, until_s_;
};

TEST_F(Strain, ACameraLearnsItsBackgroundAgainAfterALongOutageAndNotAfterAShortOne) {
  const Simulation simulation(Scenario{.duration_s = 2.9, .ring = {.size = {160, 90}}});
  std::vector<int> learnt_again(4);
  EngineOptions options{.live = true};
  options.on_step = [&](const Snapshot& step) {
    for (int i = 0; i < 4; ++i)
      learnt_again[i] += step.fusion.time_s > 1 && step.cameras[i].state == CameraState::kLearning ? 1 : 0;
  };
  for (const double back_s : {2.5, 1.5, 0.0, 0.0}) {
    const int camera = static_cast<int>(options.sources.size());
    options.sources.push_back(
        std::make_unique<Interrupted>(open_simulated_source(simulation, camera), 0.3, back_s));
  }
  const auto engine =
      open_engine(std::make_shared<const Site>(simulation.site()), settings_, std::move(options));
  engine->start();
  ASSERT_TRUE(engine->wait(120));
  EXPECT_EQ(learnt_again, (std::vector{settings_.motion.warm_up_frames, 0, 0, 0}));
}

// Cameras that share it take as much longer for a frame as there are more of them.
struct SharedDecoder {
  std::atomic<int> cameras = 0;
  std::atomic<int> frame_ms = 0;
};

class SlowCamera final : public LiveSource {
 public:
  explicit SlowCamera(SharedDecoder& decoder) : decoder_(decoder) {}

  const SourceInfo& info() const override { return info_; }
  std::optional<Frame> next(PicturePool* pool) override {
    std::this_thread::sleep_until(due_);
    const Instant began = WallClock::now();
    due_ = began + 33ms;
    const bool works = !idle() && !interrupted();
    decoder_.cameras += (works ? 1 : 0) - (std::exchange(working_, works) ? 1 : 0);
    if (!works) return std::nullopt;
    if (const int frame_ms = decoder_.frame_ms; frame_ms > 0) {
      std::this_thread::sleep_for(decoder_.cameras * frame_ms * 1ms);
      add_decoding(milliseconds_between(began, WallClock::now()) / 1000);
    }
    Frame frame{milliseconds_between(origin(), began) / 1000, pool->take()};
    std::fill_n(frame.picture.pixels.get(), info_.format->bytes(), std::byte{100});
    return frame;
  }

 private:
  SourceInfo info_{.format = PictureFormat{{256, 144}, 8}, .live = true};
  SharedDecoder& decoder_;
  Instant due_;
  bool working_ = false;
};

TEST_F(Strain, WhereDecodingCannotKeepUpTheLowestCameraIsShedAndLaterTakenBack) {
  Site site = Simulation(Scenario{.ring = {.stations = 4, .size = {256, 144}}}).site();
  site.cameras[2].role = CameraRole::kMonitoring;
  settings_.live.deadline_ms = 500;  // one step waits this long for a camera that is shed
  settings_.adaptive.quality.enabled = settings_.adaptive.dropping.enabled = false;
  // Longer than the time between two readings.
  SharedDecoder decoder{.frame_ms = 35};
  EngineOptions options;
  for (int i = 0; i < 4; ++i) options.sources.push_back(std::make_unique<SlowCamera>(decoder));
  const auto engine = open_engine(std::make_shared<const Site>(site), settings_, std::move(options));
  engine->start();
  ASSERT_TRUE(eventually([&] { return engine->newest() && !engine->newest()->regime->given_up.empty(); }));
  EXPECT_EQ(engine->newest()->regime->given_up, "'cam3' is left out");
  EXPECT_EQ(engine->newest()->cameras[2].state, CameraState::kShed);
  EXPECT_TRUE(eventually([&] { return decoder.cameras == 3; }));

  decoder.frame_ms = 0;
  EXPECT_TRUE(eventually([&] { return decoder.cameras == 4; }));
  std::string told;
  for (const Event& event : engine->take_events()) told += event.text + '\n';
  EXPECT_TRUE(mentions(told, {"'cam3' is left out", "decoding is", "a lower scale cannot help"}));
}

}  // namespace
}  // namespace voxwatch::testing
