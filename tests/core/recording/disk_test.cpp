// Slow, full and damaged disks; retention; and what a recording must never do to a folder.
#include <sys/resource.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "core/engine/run_tap.h"
#include "core/recording/database.h"
#include "tests/core/recording/recorded_run.h"

namespace voxwatch::testing {
namespace {

namespace fs = std::filesystem;

// While it lives, a write past that size of file fails, as it would on a full disk.
class FileSizeLimit {
 public:
  explicit FileSizeLimit(rlim_t bytes) : handler_(std::signal(SIGXFSZ, SIG_IGN)) {
    getrlimit(RLIMIT_FSIZE, &before_);
    const rlimit limit{bytes, before_.rlim_max};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  ~FileSizeLimit() {
    setrlimit(RLIMIT_FSIZE, &before_);
    static_cast<void>(std::signal(SIGXFSZ, handler_));
  }
  FileSizeLimit(const FileSizeLimit&) = delete;
  FileSizeLimit& operator=(const FileSizeLimit&) = delete;

 private:
  rlimit before_{};
  void (*handler_)(int);
};

class Disk : public RecordedRun {
 protected:
  EngineDescription run() const {
    return {std::make_shared<const Site>(site_), settings_, watched_volume(site_)};
  }

  void hang_until_released() {
    disk_.before_write = [this] { released_.wait(false); };
    after_run_ = [this] { release(); };
  }
  void release() {
    released_ = true;
    released_.notify_all();
  }

  // Lets the recorder catch up every ten steps, until it has ended.
  void record_in_batches() {
    record([&](Engine&, const Snapshot& snapshot) {
      if (snapshot.step % 10 != 9) return;
      const Recording recording(folder_);
      while (recording.ending() == Ending::kGrowing &&
             recording.extent().value_or(Extent{}).last.serial < snapshot.step)
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    });
  }

  void expect_alert_and_unbroken_tracking(std::string_view cause) {
    ASSERT_FALSE(alerts_.empty());
    EXPECT_EQ(alerts_[0].level, AlertLevel::kCritical);
    EXPECT_TRUE(mentions(alerts_[0].text, {"Recording has stopped", cause}));
    EXPECT_EQ(steps_.size(), 60);
    EXPECT_EQ(steps_.back().fusion.tracks.size(), 3);
    const Extent extent = Recording(folder_).extent().value_or(Extent{});
    EXPECT_LT(extent.last.serial, 59);
    EXPECT_TRUE(table_.starts_with(replayed()));
    EXPECT_EQ(report_.steps, extent.last.serial + 1);
  }

  std::atomic<bool> released_ = false;
};

TEST_F(Disk, ThatHangsNeverStallsALiveRun) {
  live_ = true;
  settings_.recording.pictures = PictureLevel::kEverything;
  settings_.recording.queue_mb = 1;
  hang_until_released();
  record();
  EXPECT_GT(status_.pictures_shed, 100);
  EXPECT_EQ(status_.steps_lost, 0);
  ASSERT_FALSE(alerts_.empty());
  EXPECT_EQ(alerts_[0].level, AlertLevel::kWarning);
  EXPECT_EQ(Recording(folder_).gaps().at(0).kind, GapKind::kPictures);
  EXPECT_EQ(replayed(), table_);
}

TEST_F(Disk, ThatIsSlowCostsPicturesFirstAndThenAMarkedGap) {
  settings_.recording.pictures = PictureLevel::kPreviews;
  settings_.recording.queue_mb = 1;
  hang_until_released();
  const EngineDescription description = run();
  const auto settings = std::make_shared<const Settings>(settings_);
  Recorder recorder(description, folder_, settings_.recording, disk_);
  const auto tap = recorder.tap();
  tap->begin(true);
  Snapshot snapshot;
  snapshot.fusion.tracks.resize(100);
  snapshot.cameras.resize(4);
  snapshot.cameras[0].preview =
      std::make_shared<const Preview>(PictureSize{160, 90}, 2, 8, std::vector<std::uint16_t>(14'400));
  const auto give_step = [&] {
    snapshot.fusion.time_s = static_cast<double>(snapshot.step) / 30;
    const Step step{snapshot.step, {std::make_shared<const MotionPacket>()}};
    tap->take_step({step, snapshot, settings, description.site});
    ++snapshot.step;
  };
  while (!tap->trouble() && snapshot.step < 1000) give_step();
  EXPECT_TRUE(recorder.status().shedding_pictures && !recorder.status().losing_steps);
  while (recorder.status().steps_lost < 30 && snapshot.step < 1000) give_step();
  EXPECT_EQ(tap->trouble().value_or(TapTrouble{}).level, AlertLevel::kCritical);
  const std::int64_t first_lost = snapshot.step - 30;
  release();
  while (recorder.status().steps < first_lost) recorder.wait(0.01);
  give_step();
  recorder.stop();
  ASSERT_TRUE(recorder.wait(100));

  const Recording recording(folder_);
  const std::vector<Gap> gaps = recording.gaps();
  ASSERT_EQ(gaps.size(), 2);
  EXPECT_EQ(gaps[0].kind, GapKind::kPictures);
  EXPECT_EQ(gaps[1].span,
            (TimeSpan{static_cast<double>(first_lost) / 30, static_cast<double>(first_lost + 29) / 30}));
  EXPECT_EQ(recording.step_after(first_lost - 1).value_or(StepRecord{}).number, first_lost + 30);
  EXPECT_FALSE(recording.extent().value_or(Extent{.whole = true}).whole);
}

TEST_F(Disk, ThatIsSlowLosesNothingOffline) {
  settings_.recording.pictures = PictureLevel::kEverything;
  settings_.recording.queue_mb = 1;
  disk_.before_write = [] { std::this_thread::sleep_for(std::chrono::milliseconds(3)); };
  record();
  EXPECT_EQ(status_.gaps, 0);
  EXPECT_EQ(Recording(folder_).picture_spans(3), (std::vector<TimeSpan>{{0, 59.0 / 30}}));
}

TEST_F(Disk, ThatFillsUnderTheDatabaseGivesAnAlertAReadableRecordingAndUnbrokenTracking) {
  {
    const FileSizeLimit limit(500'000);
    record_in_batches();
  }
  EXPECT_EQ(status_.ending, Ending::kFailed);
  expect_alert_and_unbroken_tracking("recording.sqlite");
}

TEST_F(Disk, ThatFillsUnderASegmentDoesToo) {
  settings_.recording.pictures = PictureLevel::kEverything;
  settings_.recording.segment_s = 10;
  {
    const FileSizeLimit limit(1'600'000);
    record_in_batches();
  }
  EXPECT_EQ(Recording(folder_).ending(), Ending::kFailed);
  expect_alert_and_unbroken_tracking(".lz4");
}

TEST_F(Disk, IsLeftItsReserve) {
  settings_.recording.reserve_gb = 2;
  disk_.free_bytes = [&]() -> std::uint64_t {
    return is_recording(folder_) && Recording(folder_).step_after(15) ? 1'900'000'000 : 2'100'000'000;
  };
  record_in_batches();
  EXPECT_EQ(Recording(folder_).ending(), Ending::kReserve);
  expect_alert_and_unbroken_tracking("recording.reserve_gb");
  EXPECT_TRUE(mentions(refusal_of([&] { Recorder(run(), scratch_ / "next", settings_.recording, disk_); }),
                       {"1.90 GB free", "recording.reserve_gb"}));
}

TEST_F(Disk, HasItsTimeLeftTold) {
  settings_.recording.pictures = PictureLevel::kEverything;
  disk_.free_bytes = [] { return 1'000'000'000; };
  const Recorder recorder(run(), folder_, settings_.recording, disk_);
  const auto source = open_simulated_source(simulation_, 0);
  PicturePool pool({{320, 180}}, 1);
  Frame frame = source->next(&pool).value_or(Frame{});
  const auto began = std::chrono::steady_clock::now();
  for (int i = 0; i < 5000 && !recorder.status().time_left_s; ++i, frame.source_time_s += 0.1) {
    recorder.tap()->take_frame(0, frame);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  const RecorderStatus status = recorder.status();
  const double took_s = std::chrono::duration<double>(std::chrono::steady_clock::now() - began).count();
  const double at_mean_rate_s = 1e9 / static_cast<double>(status.bytes) * took_s;
  EXPECT_GT(status.time_left_s, at_mean_rate_s / 10);
  EXPECT_LT(status.time_left_s, at_mean_rate_s * 10);
}

TEST_F(Disk, RetentionByAgeDeletesOnlyWhatTheRecorderWrote) {
  settings_.recording.pictures = PictureLevel::kEverything;
  settings_.recording.max_age_days = 1.0 / 86'400;
  last_for(3.5);
  record([&](Engine&, const Snapshot& snapshot) {
    if (snapshot.step == 0) scratch_.write((folder_ / "media/000-00000000.lz4").string(), "the user's");
  });
  const Recording recording(folder_);
  EXPECT_EQ(recording.extent().value_or(Extent{}).first.time_s, 2);
  EXPECT_EQ(recording.picture_spans(0).at(0).from_s, 2);
  EXPECT_EQ(recording.track_spans().at(0).span.from_s, 2);
  EXPECT_TRUE(table_.ends_with(stored_table()));
  EXPECT_EQ(std::distance(fs::directory_iterator(folder_ / "media"), {}), 4 * 3 + 1);
  EXPECT_EQ(fs::file_size(folder_ / "media/000-00000000.lz4"), 10);
}

TEST_F(Disk, RetentionBySizeTakesTheOldestPicturesBeforeAnyTrack) {
  settings_.recording.pictures = PictureLevel::kEverything;
  settings_.recording.max_size_gb = 0.006;
  record();
  std::uintmax_t bytes = 0;
  for (const auto& entry : fs::recursive_directory_iterator(folder_))
    bytes += entry.is_regular_file() ? entry.file_size() : 0;
  EXPECT_LE(bytes, 6'000'000);
  const TimeSpan pictures = Recording(folder_).picture_spans(0).at(0);
  EXPECT_GE(pictures.from_s, 1);
  EXPECT_NEAR(pictures.until_s, 2, 0.04);
  EXPECT_EQ(stored_table(), table_);

  folder_ = scratch_ / "tiny";
  settings_.recording.max_size_gb = 1e-6;
  record();
  EXPECT_EQ(Recording(folder_).extent().value_or(Extent{}).first.time_s, 1);  // the last second stays
}

TEST_F(Disk, RetentionBySizeLeavesRoomForTheLog) {
  constexpr std::uintmax_t kLimit = 3'000'000;
  settings_.recording.max_size_gb = kLimit / 1e9;
  const EngineDescription description = run();
  const auto settings = std::make_shared<const Settings>(settings_);
  Recorder recorder(description, folder_, settings_.recording);
  recorder.tap()->begin(false);
  Snapshot snapshot;
  snapshot.fusion.tracks.resize(20);
  snapshot.cameras.resize(4);
  for (; snapshot.step < 3000; ++snapshot.step) {
    snapshot.fusion.time_s = static_cast<double>(snapshot.step) / 30;
    recorder.tap()->take_step({Step{snapshot.step}, snapshot, settings, description.site});
  }
  while (recorder.status().steps < 3000 && !recorder.wait(0.01)) {
  }
  EXPECT_LE(recorder.status().bytes, kLimit / 8 * 7);
  EXPECT_EQ(Recording(folder_).extent().value_or(Extent{}).first.number % 150, 0);  // at a checkpoint
}

TEST_F(Disk, AnAlertKeepsItsCorrection) {
  const CameraCorrection correction{{{{{0, 1, 0}, {0, 0, -1}, {-1, 0, 0}}}}, 0.125};
  {
    const Recorder recorder(run(), folder_, settings_.recording);
    recorder.tap()->take_alert(
        {.id = 1, .rule = AlertRule::kCameraMoved, .camera = 2, .correction = correction});
    recorder.tap()->take_alert({.id = 2, .rule = AlertRule::kCameraLost, .camera = 2});
  }
  const std::vector<AlertSpan> alerts = Recording(folder_).alerts();
  const CameraCorrection stored = alerts.at(0).alert.correction.value_or(CameraCorrection{});
  EXPECT_TRUE(stored.camera_from_world == correction.camera_from_world && stored.clock_offset_s == 0.125);
  EXPECT_FALSE(alerts.at(1).alert.correction);
}

TEST_F(Disk, DamageToOneStepCostsThatStepAlone) {
  record();
  Database(folder_ / "recording.sqlite", "mode=rw")
      .script(
          "UPDATE motion SET data=substr(data, 1, 99) WHERE step=40; UPDATE points SET data=zeroblob(384) "
          "WHERE step=50");
  const Recording recording(folder_);
  EXPECT_TRUE(recording.motion_at(39) && !recording.motion_at(40) && recording.motion_at(41));
  EXPECT_TRUE(recording.tracks_at(49) && !recording.tracks_at(50) && recording.tracks_at(51));
  replayed();
  EXPECT_EQ(report_.steps, 60);
  EXPECT_TRUE(mentions(report_.notices.at(0), {"1.33 s", "damaged"}));
}

TEST_F(Disk, ARecordingFromANewerVersionIsRefusedByNameAndLeftUntouched) {
  folder_ = scratch_ / "new";
  {
    const Recorder recorder(run(), folder_, settings_.recording);
  }
  Database(folder_ / "recording.sqlite", "mode=rw").script("PRAGMA user_version=2");
  const std::string before = scratch_.read("new/recording.sqlite");
  const auto changed = fs::last_write_time(folder_);
  EXPECT_TRUE(mentions(refusal_of([&] { Recording{folder_}; }), {"new", "version 2", "newer Voxwatch"}));
  EXPECT_TRUE(scratch_.read("new/recording.sqlite") == before);
  EXPECT_EQ(fs::last_write_time(folder_), changed);
}

TEST_F(Disk, WhatIsNoRecordingIsRefused) {
  const auto refusal = [](const fs::path& path) { return refusal_of([&] { Recording{path}; }); };
  EXPECT_TRUE(mentions(refusal(scratch_ / "nowhere"), {"nowhere", "no such folder"}));
  EXPECT_TRUE(mentions(refusal(scratch_.path()), {"is not a recording"}));
  EXPECT_TRUE(mentions(refusal(scratch_.write("a/recording.sqlite", "")), {"is not a recording"}));
  EXPECT_TRUE(mentions(refusal(scratch_.write("b/recording.sqlite", std::string(5000, 'x'))),
                       {"is not a recording"}));
}

TEST_F(Disk, NothingIsWrittenOverAndNoPasswordIsStored) {
  folder_ = scratch_ / "first";
  site_.cameras[0].source = "rtsp://admin:hunter2@camera.invalid/stream?token=sesame";
  site_.cameras[1].source = "rtsp://camera.invalid:554/user=admin_password=hunter2_channel=1.sdp";
  site_.cameras[2].source = "rtsp://camera.invalid/live?password=open@sesame";
  site_.cameras[3].source = "rtsp://admin:hunter2/x@camera.invalid/live";
  settings_.outlets.mqtt.user = "sesame";
  settings_.outlets.alerts.actions = "[{webhook: 'https://hooks.invalid/sesame'}]";
  site_.settings.push_back({"alerts.actions", settings_.outlets.alerts.actions});
  {
    const Recorder recorder(run(), folder_, settings_.recording);
  }
  const std::string stored = scratch_.read("first/recording.sqlite");
  EXPECT_TRUE(stored.find("camera.invalid") != std::string::npos);
  EXPECT_TRUE(stored.find("hunter2") == std::string::npos && stored.find("sesame") == std::string::npos);

  const auto refusal = [&](const fs::path& path) {
    return refusal_of([&] { Recorder(run(), path, settings_.recording); });
  };
  EXPECT_TRUE(mentions(refusal(folder_), {"already holds a recording"}));
  EXPECT_TRUE(mentions(refusal(scratch_.path()), {"is not empty"}));
  EXPECT_TRUE(mentions(refusal(scratch_.write("file", "text")), {"is a folder"}));
  EXPECT_TRUE(scratch_.read("first/recording.sqlite") == stored);
}

}  // namespace
}  // namespace voxwatch::testing
