// The pictures that a recording keeps, and what damage to them costs.
#include <fstream>

#include "core/capture/file_source.h"
#include "core/engine/run_tap.h"
#include "core/recording/playback.h"
#include "core/recording/stored_source.h"
#include "tests/core/capture/footage.h"
#include "tests/core/recording/recorded_run.h"

namespace voxwatch::testing {
namespace {

namespace fs = std::filesystem;

using Frames = std::map<double, std::string>;  // pixels by source time

Frames frames_of(FrameSource& source, RunTap* tap = nullptr) {
  Frames frames;
  PicturePool pool(source.info().format.value_or(PictureFormat{}), 1);
  while (const auto frame = source.next(&pool)) {
    frames[frame->source_time_s] = {frame->picture.row<char>(0), frame->picture.format.bytes()};
    if (tap != nullptr) tap->take_frame(0, *frame);
  }
  return frames;
}

void flip_middle_byte(const fs::path& path) {
  std::fstream file(path, std::ios::in | std::ios::out | std::ios::binary);
  const auto middle = static_cast<std::streamoff>(fs::file_size(path) / 2);
  const int byte = file.seekg(middle).get();
  file.seekp(middle).put(static_cast<char>(~byte));
}

class Pictures : public RecordedRun {
 protected:
  Pictures() { settings_.recording.pictures = PictureLevel::kEverything; }

  // Records sixty frames of it as camera 0, and gives them as its source decodes them.
  Frames record_video(const std::string& name, Footage footage) {
    footage.size = {64, 48};
    footage.stamps_ms.clear();
    for (int i = 0; i < 60; ++i) footage.stamps_ms.push_back(40 * i + 200);
    footage.grey = [](int frame, int x, int y) { return (2 * frame + x + y) % 200; };
    SiteCamera& camera = site_.cameras[0];
    camera.source = write_footage(scratch_ / name, footage);
    camera.size.reset();
    const auto source = open_file_source(camera);
    camera.size = source->info().format.value_or(PictureFormat{}).size;
    fs::remove_all(folder_);
    const EngineDescription run{std::make_shared<const Site>(site_), settings_, watched_volume(site_)};
    const Recorder recorder(run, folder_, settings_.recording);
    recorder.tap()->begin(false);
    return frames_of(*source, recorder.tap().get());
  }

  Frames stored(TimeSpan span = {}) {
    const auto source = open_stored_pictures(folder_, 0, span);
    if (!source) return {};
    Frames frames = frames_of(*source);
    notices_ = source->take_notices();
    return frames;
  }

  std::vector<std::string> notices_;
};

TEST_F(Pictures, OfAVideoAreStoredAsTheyCameAndDecodeToTheSamePixelsAndTimes) {
  for (const auto& [name, footage] : std::map<std::string, Footage>{
           {"reordered.mp4", {.codec = "mpeg4", .layout = "yuv420p", .b_frames = 2}},
           {"turned.mp4", {.codec = "mpeg4", .layout = "yuv420p", .display_matrix = {{0, 1, -1, 0}}}},
           {"stream.ts", {.codec = "libopenh264", .layout = "yuv420p"}},
           {"deep.mkv", {.codec = "ffv1", .layout = "gray16le"}}}) {
    SCOPED_TRACE(name);
    const Frames frames = record_video(name, footage);
    ASSERT_EQ(frames.size(), 60);
    EXPECT_TRUE(stored() == frames);
    EXPECT_EQ(files_in(folder_ / "media").at(0).extension(), ".mkv");
    for (const auto& [time_s, pixels] : frames)
      EXPECT_TRUE((stored({time_s, time_s}) == Frames{{time_s, pixels}})) << time_s;
  }
}

TEST_F(Pictures, ThatCameRawGoThroughLz4) {
  const Frames frames = record_video("raw.nut", {.codec = "rawvideo", .layout = "gray16le"});
  EXPECT_EQ(frames.size(), 60);
  EXPECT_TRUE(stored() == frames);
  EXPECT_EQ(files_in(folder_ / "media").at(0).extension(), ".lz4");
}

TEST_F(Pictures, ADamagedOrShortOrMissingSegmentCostsThatSegmentAlone) {
  settings_.recording.segment_s = 0.4;
  const auto shorten = [](const fs::path& file) { fs::resize_file(file, fs::file_size(file) / 2); };
  const auto lose = [](const fs::path& file) { fs::remove(file); };
  for (const Footage& footage :
       {Footage{.codec = "mpeg4", .layout = "yuv420p"}, Footage{.codec = "rawvideo"}}) {
    for (const auto harm :
         std::initializer_list<void (*)(const fs::path&)>{flip_middle_byte, shorten, lose}) {
      Frames frames = record_video("clip.nut", footage);
      const std::vector<fs::path> files = files_in(folder_ / "media");
      ASSERT_GE(files.size(), 5);
      harm(files[1]);
      const Frames left = stored();
      EXPECT_LT(left.size(), 60);
      EXPECT_TRUE(std::ranges::includes(frames, left));
      std::erase_if(frames, [](const auto& frame) { return frame.first > 0.39 && frame.first < 0.95; });
      EXPECT_TRUE(std::ranges::includes(left, frames));
      ASSERT_EQ(notices_.size(), 1);
      EXPECT_TRUE(mentions(notices_[0], {files[1].filename().string(), "damaged"}));
    }
  }
}

TEST_F(Pictures, AreTrackedAgainWithOtherMotionSettingsAsARunWithThemWould) {
  record();
  const std::string again = replayed(with([](Settings& settings) { settings.motion.threshold_sigma = 4; }));
  EXPECT_TRUE(report_.from_pictures);
  EXPECT_NE(again, table_);

  settings_.motion.threshold_sigma = 4;
  folder_ = scratch_ / "second";
  table_.clear();
  record();
  EXPECT_FALSE(table_.empty());
  EXPECT_EQ(again, table_);
}

TEST_F(Pictures, GiveTheCropsOfARegionAndOfATrack) {
  const Inspection inspection{1, CropRequest{2, {10, 20, 73, 51}, 64}};
  record([&](Engine& engine, const Snapshot&) { engine.inspect(inspection); });
  Playback playback(folder_);
  for (const int step : {50, 51, 35}) {
    const auto stored = playback.snapshot(playback.recording().step_at(step / 30.0).value_or(StepRecord{}),
                                          {.inspection = inspection});
    const CloseUps& cut = stored->cameras[2].close_ups;
    ASSERT_TRUE(cut.region && cut.track);
    EXPECT_EQ(cut.region->pixels, steps_[step].cameras[2].close_ups.region->pixels);
    EXPECT_NEAR(cut.track->left, steps_[step].cameras[2].close_ups.track->left, 1);
  }
}

TEST_F(Pictures, AsClipsAreKeptOnlyRoundTracksWithTheirPreRoll) {
  settings_.recording.pictures = PictureLevel::kClips;
  settings_.recording.pre_roll_s = settings_.recording.post_roll_s = 0.5;
  settings_.tracking.confirm_steps = 60;
  last_for(3);
  record();
  const Recording recording(folder_);
  const double first_s = recording.track_spans().at(0).span.from_s;
  ASSERT_GT(first_s, 2);
  const std::vector<TimeSpan> spans = recording.picture_spans(1);
  ASSERT_EQ(spans.size(), 1);
  EXPECT_LE(spans[0].from_s, first_s - 0.5);
  EXPECT_GT(spans[0].from_s, first_s - 1.01);
  EXPECT_NEAR(spans[0].until_s, 3, 0.04);
  EXPECT_EQ(files_in(folder_ / "media").size(), 4 * 3);
}

TEST_F(Pictures, AreLeftOutAtTheLowerLevels) {
  last_for(0.5);
  for (const PictureLevel level : {PictureLevel::kNone, PictureLevel::kPreviews}) {
    settings_.recording.pictures = level;
    fs::remove_all(folder_);
    record();
    EXPECT_EQ(files_in(folder_), std::vector{folder_ / "recording.sqlite"});
    EXPECT_EQ(Recording(folder_).preview_at(0, 10) != nullptr, level == PictureLevel::kPreviews);
  }
}

}  // namespace
}  // namespace voxwatch::testing
