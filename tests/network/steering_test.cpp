// A live engine in this process, as the console runs one, with its nodes as processes.
#include <gtest/gtest.h>

#include <list>
#include <mutex>

#include "core/engine/network_status.h"
#include "core/nodes/site_network.h"
#include "core/site/site_file.h"
#include "tests/support/cameras/rtsp_rig.h"
#include "tests/support/eventually.h"
#include "tests/support/machines/fleet.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

class Steering : public ::testing::Test {
 protected:
  void open(Fleet& fleet, Settings settings) {
    settings.adaptive.dropping.enabled = false;
    settings.live.deadline_ms = 500;
    EngineOptions options{.live = true, .preview_side_px = 160};
    const auto site = std::make_shared<const Site>(fleet.site());
    open_site_network(site, settings, options);
    engine_ = open_engine(site, settings, std::move(options));
    engine_->start();
  }

  template <class Condition>
  bool comes_about(Condition holds) {
    return eventually([&] {
      for (const Event& event : engine_->take_events()) told_ += event.text + '\n';
      const auto newest = engine_->newest();
      return newest && holds(*newest);
    });
  }

  bool is_told(const std::string& words) {
    return comes_about([&](const Snapshot&) { return told_.find(words) != std::string::npos; });
  }

  static auto has_blobs(int camera, bool any) {
    return [=](const Snapshot& step) {
      const auto& motion = step.cameras[camera].motion;
      return step.cameras[camera].state == CameraState::kWatching && motion->blobs.empty() != any;
    };
  }

  ScratchFolder files_;
  std::unique_ptr<Engine> engine_;
  std::string told_;
};

TEST_F(Steering, SettingsMasksAndWishesForPicturesReachTheNodes) {
  Fleet fleet(simulated_files(files_ / "made", "none", 120), "tcp");
  fleet.site().cameras.resize(3);
  fleet.start_nodes();
  const Settings settings = fleet.engine_settings();
  open(fleet, settings);
  ASSERT_TRUE(comes_about(has_blobs(1, true)));
  EXPECT_TRUE(comes_about([](const Snapshot& step) {
    return step.cameras[1].preview && step.cameras[1].preview->size == PictureSize{160, 90};
  }));

  ASSERT_TRUE(comes_about([](const Snapshot& step) { return !step.fusion.tracks.empty(); }));
  engine_->inspect({.crop = CropRequest{1, {10, 20, 49, 39}, 100}});
  EXPECT_TRUE(comes_about([](const Snapshot& step) {
    const auto& crop = step.cameras[1].close_ups.region;
    return crop && crop->left == 10 && crop->top == 20 && crop->binning == 1;
  }));

  Site masked = fleet.site();
  masked.cameras[1].masks = {{{-1, -1}, {400, -1}, {400, 400}, {-1, 400}}};
  engine_->revise(std::make_shared<const Site>(masked));
  EXPECT_TRUE(comes_about(has_blobs(1, false)));
  EXPECT_TRUE(comes_about(has_blobs(0, true)));

  Settings blind = settings;
  blind.motion.peak_sigma = 77;
  engine_->retune(blind);
  EXPECT_TRUE(comes_about([](const Snapshot& step) { return step.cameras[0].motion->listed_sigmas > 76; }));
}

TEST_F(Steering, ACameraMovesToItsSpareNodeAndTheStatusShowsEachNode) {
  Fleet fleet(simulated_files(files_ / "made", "detections", 120), "shared_memory");
  fleet.site().cameras[0].spare_nodes = {"b"};
  fleet.save();
  EXPECT_EQ(read_site(fleet.folder() / "site.yaml").cameras[0].spare_nodes, std::vector<std::string>{"b"});
  fleet.start_nodes();
  open(fleet, fleet.engine_settings());
  ASSERT_TRUE(comes_about(has_blobs(0, true)));
  fleet.kill_node("a");
  ASSERT_TRUE(is_told("moves to node 'b' from 'a', which does not answer")) << told_;
  EXPECT_TRUE(comes_about([](const Snapshot& step) {
    return step.cameras[3].state == CameraState::kLost && step.cameras[0].state == CameraState::kWatching &&
           step.cameras[0].last_frame_time_s > step.cameras[3].last_frame_time_s + 2;
  }));

  const std::vector<NodeStatus> nodes = engine_->network()->nodes;
  EXPECT_EQ(nodes.at(0).state, NodeState::kLost);
  EXPECT_FALSE(nodes.at(0).load);
  EXPECT_EQ(nodes.at(1).cameras, (std::vector{0, 1, 4}));
  EXPECT_EQ(nodes.at(1).transport, "shared memory");
  EXPECT_GT(nodes.at(1).bytes_per_s, 1000);
  EXPECT_GT(nodes.at(1).delay_ms, 0);
  EXPECT_NEAR(nodes.at(1).clock_offset_s.value_or(0), Fleet::kWrongClockS, 0.01);
  EXPECT_NEAR(nodes.at(2).clock_offset_s.value_or(1), 0, 0.01);
}

TEST_F(Steering, AnOverloadedNodeHandsACameraOver) {
  Fleet fleet(simulated_files(files_ / "made", "detections", 120), "tcp");
  const Site drawn = read_site(simulated_files(files_ / "drawn", "none", 1));
  fleet.site().cameras[0].spare_nodes = {"c"};
  // A fast machine draws half an hour of it in three seconds, and is then no longer overloaded.
  fleet.site().cameras[3].source = drawn.cameras[3].source + ",duration_s=86400,flyers.count=0";
  fleet.site().cameras[3].clock.rate = 0.0005;  // sixty thousand frames a second
  fleet.site().cameras[3].clock.offset_s = 0.5;
  fleet.save();
  fleet.start_nodes();
  open(fleet, fleet.engine_settings());
  EXPECT_TRUE(is_told("moves to node 'c' from 'a', which is overloaded")) << told_;
}

TEST_F(Steering, WithPtpAWrongClockIsBelievedAndTold) {
  Fleet fleet(simulated_files(files_ / "made", "detections", 120), "tcp");
  fleet.start_nodes();
  Settings settings = fleet.engine_settings();
  settings.network.ptp = true;
  open(fleet, settings);
  EXPECT_TRUE(is_told("network.ptp is on, but the clock of node 'b' is +")) << told_;
  ASSERT_TRUE(comes_about([](const Snapshot& step) { return step.cameras[0].frames > 30; }));
  EXPECT_EQ(engine_->newest()->cameras[1].frames, 0);
}

// Two cameras stand at the node whose clock is wrong: three seconds would move every flyer far from its
// place.
TEST_F(Steering, RealCamerasAtNodesAreTrackedInTheEnginesTimeRunAfterRun) {
  RtspRig rig;
  write_site(rig.site(), files_ / "site.yaml");
  Fleet fleet(files_ / "site.yaml", "tls");
  fleet.site().cameras[3].node = "b";
  fleet.save();
  fleet.start_nodes();
  for (int run = 0; run < 2; ++run) {
    engine_.reset();
    open(fleet, fleet.engine_settings());
    const std::string epoch = engine_->description().site->epoch.value_or("");
    EXPECT_TRUE(comes_about([&](const Snapshot& step) {
      return rig.flyers_found(step.fusion, epoch) == RtspRig::kFlyers &&
             std::ranges::count(step.fusion.tracks, RtspRig::kCameras, &TrackPoint::cameras) ==
                 RtspRig::kFlyers;
    })) << told_;
  }
}

}  // namespace
}  // namespace voxwatch::testing
