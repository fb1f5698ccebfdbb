#include "core/outlets/reporting_engine.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <atomic>

#include "core/engine/inputs.h"
#include "core/engine/network_status.h"
#include "core/engine/node_link.h"
#include "tests/core/outlets/receivers.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

constexpr double kPatienceS = 120;  // only a hang takes so long

// It reads no camera.
class IdleNodes final : public NodeLink {
 public:
  std::vector<std::unique_ptr<FrameSource>> open(
      bool /*live*/, const std::function<bool(const std::string&)>& /*keep_waiting*/) override {
    return {};
  }
  void begin(const FeedContext& /*context*/, int /*preview_side_px*/) override {}
  void end() override {}
  std::shared_ptr<const NetworkStatus> status() const override {
    const auto status = std::make_shared<NetworkStatus>();
    status->nodes.push_back({.name = "mast", .state = NodeState::kLost, .delay_ms = 250});
    status->consoles = 2;
    return status;
  }
};

// Every track raises an alert.
class ReportingEngine : public ::testing::Test {
 protected:
  ReportingEngine() { settings_.system.backend = BackendChoice::kCpu; }

  void start(double duration_s, bool live) {
    const std::string scenario = "version: 1\nscenario:\n  duration_s: " + std::to_string(duration_s) +
                                 "\n  ring: {stations: 4, size: [320, 180], fps: 30}\n  flyers: {count: 3}\n";
    Site site = open_site(folder_.write("scene.yaml", scenario));
    Zone& zone = site.zones.emplace_back();
    zone.name = "sky";
    zone.shape = ZoneShape::kCylinder;
    zone.radius_m = zone.ceiling_m = 900;
    EngineOptions options{.live = live, .sources = open_sources(site.cameras), .nodes = nodes_};
    site.cameras.back().name = last_camera_;
    options.on_step = [this](const Snapshot&) { ++steps_; };
    engine_ = open_reporting_engine(std::make_shared<const Site>(site), settings_, std::move(options));
    engine_->start();
  }

  std::string told() {
    for (const Event& event : engine_->take_events()) told_ += event.text + '\n';
    return told_;
  }

  std::string metrics() {
    const std::string lead = "metrics are served at http://127.0.0.1:";
    if (!mentions(told(), {lead})) return told();
    return http_get(std::stoi(told().substr(told().find(lead) + lead.size())), "/metrics");
  }

  std::string last_camera_ = "cam4";
  std::shared_ptr<NodeLink> nodes_;
  ScratchFolder folder_;
  Settings settings_;
  std::atomic<int> steps_ = 0;
  std::string told_;
  std::unique_ptr<Engine> engine_;
};

// Its time-out is longer than the test's patience, so any wait for it would fail the test.
TEST_F(ReportingEngine, AWebhookThatHangsHoldsUpNoStepAndNoStop) {
  const auto hanging = Receiver::http({0});
  settings_.outlets.alerts.actions = "[{type: webhook, url: 'http://" + hanging->address() + "'}]";
  settings_.outlets.alerts.timeout_s = 600;
  start(600, true);
  hanging->await(1);
  const int before = steps_;
  EXPECT_TRUE(eventually([&] { return steps_ >= before + 15; }));
  EXPECT_EQ(hanging->received().size(), 1);
  engine_->stop();
  ASSERT_TRUE(engine_->wait(kPatienceS));
  EXPECT_TRUE(mentions(told(), {"0 sent", "1 failed"}));
}

TEST_F(ReportingEngine, OfflineEveryStepAndAlertIsALineAndTheEventsStillCome) {
  settings_.outlets.json_lines = folder_ / "run.jsonl";
  start(1, false);
  ASSERT_TRUE(engine_->wait(kPatienceS));
  const std::string lines = folder_.read("run.jsonl");
  EXPECT_GE(steps_, 30);
  EXPECT_EQ(std::ranges::count(lines, '\n'), steps_ + std::ranges::count(told(), '\n'));
  EXPECT_TRUE(mentions(lines, {R"("site":"scene")", R"("rule":"zone")", "entered zone"}));
  EXPECT_TRUE(mentions(lines.substr(lines.rfind(R"({"type":"step")")), {R"("cameras_watching":4)"}));
  EXPECT_TRUE(mentions(told(), {"entered zone 'sky'"}));
}

TEST_F(ReportingEngine, PrometheusIsServedTheRunsFigures) {
  const auto receiver = Receiver::http();
  settings_.outlets.alerts.actions = "[{type: webhook, url: 'http://" + receiver->address() + "'}]";
  settings_.outlets.prometheus.enabled = true;
  settings_.outlets.prometheus.listen = "127.0.0.1:0";
  start(1, false);
  ASSERT_TRUE(engine_->wait(kPatienceS));
  const std::string page = metrics();
  const std::string steps = std::to_string(steps_) + '\n';
  const std::string tracks = std::to_string(engine_->newest()->fusion.tracks.size()) + '\n';
  EXPECT_TRUE(
      mentions(page, {"voxwatch_steps_total " + steps, "voxwatch_latency_seconds_count " + steps,
                      "voxwatch_tracks " + tracks, R"(voxwatch_camera_frames_total{camera="cam1"} 30)",
                      R"(stage="late"} 0)", R"(voxwatch_open_alerts{rule="zone",level="warning"} )" + tracks,
                      R"(outcome="sent"} )" + std::to_string(receiver->received().size())}));
  EXPECT_NE(tracks, "0\n");
}

TEST_F(ReportingEngine, PrometheusIsServedAdaptiveControlAndTheNodesAndNamesStayText) {
  settings_.outlets.prometheus.enabled = true;
  settings_.outlets.prometheus.listen = "127.0.0.1:0";
  settings_.adaptive.quality.max_scale = 0.5;
  settings_.adaptive.dropping.enabled = settings_.adaptive.priorities.enabled = false;
  last_camera_ = "a\\\"} 1\nup";
  nodes_ = std::make_shared<IdleNodes>();
  start(0.3, true);
  ASSERT_TRUE(engine_->wait(kPatienceS));
  EXPECT_TRUE(mentions(
      metrics(), {"voxwatch_scale_ratio 0.5\n", "voxwatch_drop_ratio 0\n", "voxwatch_shed_cameras 0\n",
                  R"(voxwatch_camera_scale_ratio{camera="a\\\"} 1\nup"} 0.5)",
                  R"(voxwatch_worker_cameras{worker="cpu"} 4)", R"(voxwatch_worker_load_ratio{worker="cpu"})",
                  R"(voxwatch_node_state{node="mast",state="lost"} 1)",
                  R"(voxwatch_node_delay_seconds{node="mast"} 0.25)", "voxwatch_consoles 2\n"}));
}

TEST_F(ReportingEngine, TheLoadIsSampledUnlessMonitoringIsOff) {
  start(600, true);
  EXPECT_TRUE(eventually([&] { return engine_->load().process_bytes.has_value(); }));
  engine_.reset();
  steps_ = 0;
  settings_.monitoring.enabled = false;
  start(600, true);
  ASSERT_TRUE(eventually([&] { return steps_ >= 10; }));
  EXPECT_FALSE(engine_->load().process_bytes);
}

TEST_F(ReportingEngine, APortThatIsTakenIsToldOfAndTrackingGoesOn) {
  const auto holder = Receiver::http();
  settings_.outlets.prometheus.enabled = true;
  settings_.outlets.prometheus.listen = holder->address();
  start(0.3, false);
  ASSERT_TRUE(engine_->wait(kPatienceS));
  EXPECT_EQ(engine_->state(), EngineState::kFinished);
  EXPECT_TRUE(mentions(told(), {"cannot be served at " + holder->address()}));
}

}  // namespace
}  // namespace voxwatch::testing
