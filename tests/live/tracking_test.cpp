// Whole runs on live cameras, through the engine and through the command line.
#include <gtest/gtest.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <mutex>

#include "core/engine/local_engine.h"
#include "core/recording/recording.h"
#include "core/recording/stored_source.h"
#include "core/site/site_file.h"
#include "tests/support/cameras/mjpeg_server.h"
#include "tests/support/cameras/rtsp_rig.h"
#include "tests/support/eventually.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

using namespace std::chrono_literals;

class LiveRun : public ::testing::Test {
 protected:
  LiveRun() {
    settings_.system.backend = BackendChoice::kCpu;
    // A busy machine may be slow, but must lose nothing.
    settings_.ring_capacity = 30;
    settings_.live.deadline_ms = 500;
    settings_.adaptive.quality.enabled = settings_.adaptive.dropping.enabled = false;
    settings_.live.stall_s = 1;
    settings_.alerts.camera_lost_s = 1;
    settings_.alerts.hold_s = 0.2;
  }

  void start(const Site& site, EngineOptions options = {}) {
    options.on_step = [this](const Snapshot& snapshot) {
      const std::scoped_lock lock(mutex_);
      steps_.push_back(snapshot);
    };
    engine_ = open_engine(std::make_shared<const Site>(site), settings_, std::move(options));
    engine_->start();
  }

  bool comes_to(int camera, CameraState state) {
    return eventually([&] { return engine_->newest() && engine_->newest()->cameras[camera].state == state; });
  }

  bool alert_is(bool open, int camera) {
    return eventually([&] {
      for (const Event& event : engine_->take_events()) {
        told_ += event.text + "\n";
        if (event.alert && event.alert->rule == AlertRule::kCameraLost)
          lost_[event.alert->camera.value()] = event.alert->open;
      }
      return lost_[camera] == open;
    });
  }

  std::size_t steps() {
    const std::scoped_lock lock(mutex_);
    return steps_.size();
  }

  bool goes_on_for(std::size_t more) {
    return eventually([&, until = steps() + more] { return steps() >= until; });
  }

  Settings settings_;
  std::mutex mutex_;
  std::vector<Snapshot> steps_;
  std::array<bool, RtspRig::kCameras> lost_{};
  std::string told_;
  std::unique_ptr<Engine> engine_;
};

TEST_F(LiveRun, RtspFootageIsTrackedWhileAServerIsKilledRestartedAndStalled) {
  RtspRig rig;
  start(rig.site());
  for (int camera = 0; camera < RtspRig::kCameras; ++camera)
    ASSERT_TRUE(comes_to(camera, CameraState::kWatching));
  ASSERT_TRUE(goes_on_for(30));
  const std::size_t first = steps();
  const auto goes_and_returns = [&](int camera, const auto& fault, const auto& repair) {
    ASSERT_TRUE(goes_on_for(30));
    fault(rig.server(camera));
    ASSERT_TRUE(comes_to(camera, CameraState::kLost));
    ASSERT_TRUE(alert_is(true, camera)) << told_;
    ASSERT_TRUE(goes_on_for(30));
    repair(rig.server(camera));
    ASSERT_TRUE(comes_to(camera, CameraState::kWatching));
    ASSERT_TRUE(alert_is(false, camera)) << told_;
  };
  goes_and_returns(3, std::mem_fn(&RtspServer::kill), std::mem_fn(&RtspServer::start));
  goes_and_returns(1, std::mem_fn(&RtspServer::stall), std::mem_fn(&RtspServer::resume));
  const std::string epoch = engine_->description().site->epoch.value();
  engine_.reset();

  double found = 0;
  for (std::size_t i = first; i < steps_.size(); ++i) {
    found += rig.flyers_found(steps_[i].fusion, epoch);
    EXPECT_NEAR(steps_[i].fusion.time_s - steps_[i - 1].fusion.time_s, 1 / 30.0, 1e-6);
  }
  const double recall = found / RtspRig::kFlyers / static_cast<double>(steps_.size() - first);
  RecordProperty("recall", std::to_string(recall));
  EXPECT_GE(recall, 0.95) << told_;
  EXPECT_FALSE(mentions(told_, {RtspServer::kPassword}));
}

Site site_of(const std::array<MjpegServer, 2>& servers) {
  Scenario scenario;
  scenario.ring.size = {128, 96};
  Site site = Simulation(scenario).site();
  site.cameras.resize(2);
  for (int i = 0; i < 2; ++i) site.cameras[i].source = servers[i].address();
  return site;
}

TEST_F(LiveRun, StepsGoOnWithEveryCameraDownAndThroughAPause) {
  std::array<MjpegServer, 2> servers;
  Site site = site_of(servers);
  site.cameras[0].clock.rate = 2;
  start(site);
  EXPECT_EQ(engine_->description().site->cameras[0].clock.rate, 1);
  ASSERT_TRUE(alert_is(true, 0) && alert_is(true, 1));
  EXPECT_TRUE(mentions(told_, {"is lost: Connection refused", "rate is not used"}));
  EXPECT_TRUE(comes_to(0, CameraState::kLost));
  EXPECT_TRUE(goes_on_for(5));
  engine_->set_paused(true);
  servers[0].show(counting_clip(ClipCodec::kJpeg, {128, 96}));
  servers[0].start();
  engine_->set_paused(false);
  EXPECT_TRUE(alert_is(false, 0));
  EXPECT_GT(engine_->newest()->cameras[0].frames, 0);
  EXPECT_EQ(engine_->newest()->cameras[1].state, CameraState::kLost);
}

// Empty frames at 30 a second. It waits for `freed` before the fourth.
class HeldFile final : public FrameSource {
 public:
  explicit HeldFile(const std::atomic<bool>* freed) : freed_(freed) {}

  const SourceInfo& info() const override { return info_; }
  std::optional<Frame> next(PicturePool* /*pool*/) override {
    while (played_ == 3 && freed_ != nullptr && !*freed_ && !interrupted()) std::this_thread::sleep_for(2ms);
    return Frame{played_++ / info_.fps};
  }

 private:
  SourceInfo info_{.kind = SourceKind::kDetections, .fps = 30};
  const std::atomic<bool>* freed_;
  int played_ = 0;
};

TEST_F(LiveRun, AFileThatHangsHoldsUpNobodyAndCatchesUp) {
  std::atomic<bool> freed = false;
  EngineOptions options{.live = true};
  options.sources.push_back(std::make_unique<HeldFile>(nullptr));
  options.sources.push_back(std::make_unique<HeldFile>(&freed));
  start(site_of({}), std::move(options));
  EXPECT_TRUE(comes_to(1, CameraState::kLost));
  freed = true;
  EXPECT_TRUE(comes_to(1, CameraState::kWatching));
  EXPECT_GE(engine_->newest()->cameras[1].drops.late, 14);
  EXPECT_FALSE(engine_->description().site->epoch);
  engine_.reset();
}

std::string all_bytes_in(const std::filesystem::path& folder) {
  std::string bytes;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    std::ifstream file(entry.path(), std::ios::binary);
    if (entry.is_regular_file()) bytes.append(std::istreambuf_iterator<char>(file), {});
  }
  return bytes;
}

TEST(LiveCommands, TrackRecordsTheCamerasOwnVideoThroughABreakAndKeepsNoPassword) {
  RtspRig rig;
  const ScratchFolder folder;
  write_site(rig.site(), folder / "site.yaml");
  Program track("voxwatch", {"track", folder / "site.yaml", "--out", folder / "tracks.csv", "--record",
                             folder / "kept", "--backend", "cpu", "--set", "recording.pictures=everything",
                             "--set", "recording.reserve_gb=0", "--set", "alerts.camera_lost_s=1"});
  const auto tells_of = [&](const std::string& words, std::size_t from = 0) {
    return eventually([&] { return track.err_so_far().find(words, from) != std::string::npos; });
  };
  ASSERT_TRUE(tells_of("Back end"));
  ASSERT_TRUE(eventually([&] {
    std::error_code not_yet;
    return std::ranges::any_of(
        std::filesystem::directory_iterator(folder / "kept" / "media", not_yet),
        [](const auto& file) { return file.path().filename().string().starts_with("000"); });
  }));
  std::this_thread::sleep_for(1s);
  const std::size_t told_before = track.err_so_far().size();
  const std::string camera = "Camera '" + rig.site().cameras[0].name + "' ";
  rig.server(0).kill();
  ASSERT_TRUE(tells_of(camera + "is lost", told_before));
  rig.server(0).start();
  ASSERT_TRUE(tells_of(camera + "is no longer lost", told_before));
  track.signal(SIGTERM);
  const Outcome outcome = track.wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_TRUE(mentions(outcome.err, {"was lost for"}));
  EXPECT_GT(std::ranges::count(folder.read("tracks.csv"), '\n'), 100);
  EXPECT_FALSE(mentions(outcome.err + all_bytes_in(folder / "kept"), {RtspServer::kPassword}));
  EXPECT_TRUE(Recording(folder / "kept").revision(1).site->epoch);
  for (const auto& segment : std::filesystem::directory_iterator(folder / "kept" / "media"))
    EXPECT_EQ(segment.path().extension(), ".mkv");

  const auto stored = open_stored_pictures(folder / "kept", 0, {});
  ASSERT_TRUE(stored);
  auto pool = pool_for(stored->info(), 2, allocate_pageable);
  std::vector<double> times_s;
  while (const auto frame = stored->next(&*pool)) times_s.push_back(frame->source_time_s);
  const auto gap = std::ranges::adjacent_find(times_s, [](double a, double b) { return b - a > 0.5; });
  EXPECT_GT(gap - times_s.begin(), 15);
  EXPECT_GT(times_s.end() - gap, 15);
  EXPECT_TRUE(stored->take_notices().empty());
}

TEST(LiveCommands, DetectReadsACameraAndCheckDoesNot) {
  std::array<MjpegServer, 2> servers;
  const ScratchFolder folder;
  const auto detect = [&] {
    return run_voxwatch(
        {"detect", servers[0].address(), "--out", "-", "--duration", "1", "--backend", "cpu"});
  };
  const Outcome down = detect();
  EXPECT_EQ(down.status, 2);
  EXPECT_TRUE(mentions(down.err, {"http://***@127.0.0.1", "Connection refused"}));

  servers[0].show(counting_clip(ClipCodec::kJpeg, {128, 96}));
  servers[0].start();
  write_site(site_of(servers), folder / "site.yaml");
  const Outcome check = run_voxwatch({"check", folder / "site.yaml"});
  EXPECT_EQ(check.status, 0);
  EXPECT_FALSE(mentions(check.out, {"not ready"}));
  EXPECT_EQ(servers[0].last_request(), "");

  const Outcome up = detect();
  EXPECT_EQ(up.status, 0) << up.err;
  EXPECT_FALSE(mentions(up.err, {"Searched 0 frames"}));
  EXPECT_FALSE(mentions(down.err + check.out + check.err + up.err, {"s3cr3t"}));
}

}  // namespace
}  // namespace voxwatch::testing
