#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

#include "core/engine/local_engine.h"
#include "core/simulation/simulated_camera.h"

namespace voxwatch::testing {
namespace {

using namespace std::chrono_literals;

constexpr double kPatienceS = 120;  // only a hang takes so long

// Empty frames at 30 a second; after the last it hangs.
class HangingSource final : public FrameSource {
 public:
  explicit HangingSource(int frames) : frames_(frames) {}

  const SourceInfo& info() const override { return info_; }
  std::optional<Frame> next(PicturePool* /*pool*/) override {
    while (played_ == frames_ && !interrupted()) std::this_thread::sleep_for(2ms);
    if (interrupted()) return std::nullopt;
    return Frame{played_++ / info_.fps};
  }

 private:
  SourceInfo info_{.kind = SourceKind::kDetections, .fps = 30};
  int frames_;
  int played_ = 0;
};

class EngineAlerts : public ::testing::Test {
 protected:
  EngineAlerts() {
    scenario_.duration_s = 1;
    scenario_.ring.size = {320, 180};
    scenario_.flyers.count = 3;
    site_ = Simulation(scenario_).site();
    settings_.system.backend = BackendChoice::kCpu;
    settings_.alerts.hold_s = 0;
  }

  void open() { engine_ = open_engine(std::make_shared<const Site>(site_), settings_, std::move(options_)); }

  void take_alerts() {
    for (const Event& event : engine_->take_events()) {
      // A slow machine may say that it is slow.
      EXPECT_TRUE(event.alert || event.text.ends_with("play slower")) << event.text;
      if (event.alert) alerts_.push_back(*event.alert);
    }
  }

  bool await(AlertRule rule, bool is_open, std::optional<int> camera = {}) {
    const auto wanted = [&](const Alert& alert) {
      return alert.rule == rule && alert.open == is_open && alert.camera == camera;
    };
    for (int tries = 0; tries < 100 * kPatienceS && std::ranges::none_of(alerts_, wanted); ++tries) {
      engine_->wait(0.01);
      take_alerts();
    }
    return std::ranges::any_of(alerts_, wanted);
  }

  void open_with_a_camera_that_hangs(int frames_of_the_other = 1'000'000) {
    site_.cameras.resize(2);
    settings_.alerts.camera_lost_s = 0.1;
    options_.live = true;
    options_.sources.push_back(std::make_unique<HangingSource>(frames_of_the_other));
    options_.sources.push_back(std::make_unique<HangingSource>(3));
    open();
  }

  Scenario scenario_;
  Site site_;
  Settings settings_;
  EngineOptions options_;
  std::vector<Alert> alerts_;
  std::unique_ptr<Engine> engine_;
};

TEST_F(EngineAlerts, OfflineAZoneThatIsAddedRaisesAnAlertForEachTrackInTheNextStep) {
  const Simulation simulation(scenario_);
  for (int i = 0; i < std::ssize(site_.cameras); ++i)
    options_.sources.push_back(open_simulated_source(simulation, i));
  options_.on_step = [&](const Snapshot& snapshot) {
    if (snapshot.step != 23) return;
    site_.zones.push_back({.name = "all", .shape = ZoneShape::kCylinder, .radius_m = 1e4, .ceiling_m = 1e4});
    engine_->revise(std::make_shared<const Site>(site_));
  };
  open();
  engine_->start();
  ASSERT_TRUE(engine_->wait(kPatienceS));
  take_alerts();
  ASSERT_EQ(alerts_.size(), 3U);
  for (std::uint32_t i = 0; i < 3; ++i) {
    EXPECT_EQ(alerts_[i].rule, AlertRule::kZone);
    EXPECT_EQ(alerts_[i].track, i + 1);
    EXPECT_DOUBLE_EQ(alerts_[i].site_time_s, 24 / 30.0);
  }
}

TEST_F(EngineAlerts, CamerasThatHangAreNamedThoughNoStepComesUntilAlertsAreSwitchedOff) {
  open_with_a_camera_that_hangs(3);
  engine_->start();
  EXPECT_TRUE(await(AlertRule::kCameraLost, true, 1));
  EXPECT_TRUE(await(AlertRule::kFrameRate, true));
  EXPECT_GT(engine_->load().process_bytes, 1e6);
  EXPECT_FALSE(engine_->load().gpu_percent);
  settings_.alerts.enabled = false;
  engine_->retune(settings_);
  EXPECT_TRUE(await(AlertRule::kCameraLost, false, 1));
  EXPECT_TRUE(await(AlertRule::kFrameRate, false));
}

TEST_F(EngineAlerts, APauseIsNoStall) {
  settings_.alerts.enabled = false;
  open_with_a_camera_that_hangs();
  engine_->start();
  engine_->set_paused(true);
  settings_.alerts = {.hold_s = 0, .camera_lost_s = 0.1};
  engine_->retune(settings_);
  EXPECT_FALSE(engine_->wait(0.5));
  EXPECT_TRUE(engine_->take_events().empty());
  engine_->set_paused(false);
  EXPECT_TRUE(await(AlertRule::kCameraLost, true, 1));
}

}  // namespace
}  // namespace voxwatch::testing
