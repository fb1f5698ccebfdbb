#include <gmock/gmock.h>

#include <array>
#include <atomic>
#include <cmath>
#include <cstring>
#include <future>
#include <span>
#include <thread>

#include "tests/support/program.h"
#include "voxwatch/voxwatch.h"

namespace voxwatch::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

constexpr int kWidth = 160, kHeight = 120;
constexpr double kFocalPx = 100;
constexpr std::array<std::array<double, 2>, 3> kPlaces{{{-4, 0}, {0, 4}, {4, 0}}};
constexpr const char* kSite = R"(version: 1
volume: {min: [-15, -15, 10], max: [15, 15, 30]}
system.backend: cpu
cameras:
  - {name: west, position: [-4, 0, 0], size: [160, 120], focal: [100, 100], centre: [80, 60],
     rotation: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
  - {name: north, position: [0, 4, 0], size: [160, 120], focal: [100, 100], centre: [80, 60],
     rotation: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
  - {name: east, position: [4, 0, 0], size: [160, 120], focal: [100, 100], centre: [80, 60],
     rotation: [[1, 0, 0], [0, 1, 0], [0, 0, 1]]}
)";

// The speck circles, 20 m up.
std::array<double, 2> speck_at(double time_s) {
  return {6 * std::cos(time_s), 6 * std::sin(time_s)};
}

class Shot {
 public:
  Shot(int camera, double time_s, int bits = 8, int padding_bytes = 0) {
    const int sample_bytes = bits > 8 ? 2 : 1;
    const int stride = kWidth * sample_bytes + padding_bytes;
    bytes_.assign(stride * kHeight, 0xff);
    const double u = 80 + (speck_at(time_s)[0] - kPlaces[camera][0]) * kFocalPx / 20;
    const double v = 60 + (speck_at(time_s)[1] - kPlaces[camera][1]) * kFocalPx / 20;
    for (int y = 0; y < kHeight; ++y) {
      for (int x = 0; x < kWidth; ++x) {
        const double square = (x - u) * (x - u) + (y - v) * (y - v);
        const int level = (180 - (square < 25 ? static_cast<int>(120 * std::exp(-square / 2)) : 0))
                          << (bits - 8);
        std::memcpy(&bytes_[y * stride + x * sample_bytes], &level, sample_bytes);
      }
    }
    frame = {camera, kWidth, kHeight, bits, bytes_.data(), stride, time_s};
  }

  VoxwatchFrame frame;

 private:
  std::vector<unsigned char> bytes_;
};

struct Row {
  double time_s, x, y, z;
  std::uint32_t id;
  friend bool operator==(const Row&, const Row&) = default;
};

class Library : public ::testing::Test {
 public:
  Library() {
    options.site = site.c_str();
    options.user = this;
    options.on_step = [](void* user, const VoxwatchStep* step) { static_cast<Library*>(user)->take(*step); };
    options.on_event = [](void* user, const VoxwatchEvent* event) {
      if (event->alert_id != 0) static_cast<Library*>(user)->alerts.emplace_back(event->kind, event->rule);
    };
  }
  ~Library() override { voxwatch_close(run); }

  void take(const VoxwatchStep& step) {
    for (const VoxwatchTrack& t : std::span(step.tracks, step.track_count))
      rows.push_back({step.time_s, t.position_m[0], t.position_m[1], t.position_m[2], t.id});
    row_count = rows.size();
    dropped = step.frames_dropped;
    ++steps;
    if (after_step) after_step();
  }

  void open() {
    voxwatch_close(run);
    rows.clear();
    ASSERT_EQ(voxwatch_open(&options, &run), VOXWATCH_OK) << voxwatch_error();
  }
  void push(const Shot& shot) { ASSERT_EQ(voxwatch_push(run, &shot.frame), VOXWATCH_OK) << voxwatch_error(); }
  void finish() { ASSERT_EQ(voxwatch_finish(run), VOXWATCH_OK) << voxwatch_error(); }

  std::vector<Row> track_two_seconds(std::array<int, 3> bits = {8, 8, 8}, int padding_bytes = 0) {
    open();
    for (int n = 0; n < 60; ++n) {
      for (int camera = 0; camera < 3; ++camera) push(Shot(camera, n / 30.0, bits[camera], padding_bytes));
    }
    finish();
    return rows;
  }

  void expect_the_speck(std::size_t least_rows) const {
    EXPECT_GE(rows.size(), least_rows);
    for (const Row& row : rows) {
      const auto [x, y] = speck_at(row.time_s);
      EXPECT_LT(std::hypot(row.x - x, row.y - y, row.z - 20), 0.5) << "at " << row.time_s;
      EXPECT_EQ(row.id, 1U);
    }
  }

  std::string refusal_of(const VoxwatchFrame& frame) const {
    return voxwatch_push(run, &frame) == VOXWATCH_WRONG_INPUT ? voxwatch_error() : "not refused";
  }
  std::string refusal_of(const VoxwatchOptions& wrong) {
    return voxwatch_open(&wrong, &run) == VOXWATCH_WRONG_INPUT && run == nullptr ? voxwatch_error()
                                                                                 : "not refused";
  }

  ScratchFolder folder;
  std::string site = folder.write("site.yaml", kSite);
  VoxwatchOptions options{sizeof options};
  VoxwatchRun* run = nullptr;
  std::vector<Row> rows;
  std::vector<std::pair<int, std::string>> alerts;
  std::atomic<std::size_t> row_count = 0;
  std::atomic<std::int64_t> dropped = 0;
  int steps = 0;
  std::function<void()> after_step;
};

TEST_F(Library, OfflineNoFrameIsLostAndThreadsChangeNoTrack) {
  const std::vector<Row> from_one_thread = track_two_seconds();
  expect_the_speck(45);
  EXPECT_EQ(steps, 60);
  EXPECT_EQ(dropped, 0);
  EXPECT_STREQ(voxwatch_camera(run, 1)->name, "north");
  EXPECT_EQ(voxwatch_camera(run, 3), nullptr);

  open();
  {
    std::vector<std::jthread> cameras(3);
    for (int camera = 0; camera < 3; ++camera) {
      cameras[camera] = std::jthread([this, camera] {
        for (int n = 0; n < 60; ++n) push(Shot(camera, n / 30.0, 8, 7));
      });
    }
  }
  finish();
  EXPECT_EQ(rows, from_one_thread);
}

TEST_F(Library, OneThreadMayPushCameraAfterCamera) {
  const std::vector<Row> by_turns = track_two_seconds();
  open();
  for (int camera = 0; camera < 3; ++camera) {
    for (int n = 0; n < 60; ++n) push(Shot(camera, n / 30.0));
  }
  finish();
  EXPECT_EQ(rows, by_turns);
}

TEST_F(Library, FramesOfMixedDepthAreTracked) {
  options.bits = 12;
  track_two_seconds({8, 10, 12}, 3);
  expect_the_speck(45);
}

TEST_F(Library, AnEndedCameraIsNotAwaited) {
  open();
  ASSERT_EQ(voxwatch_end_camera(run, 1), VOXWATCH_OK);
  EXPECT_THAT(refusal_of(Shot(1, 0).frame), HasSubstr("camera 'north': it has been ended"));
  for (int n = 0; n < 60; ++n) {
    for (const int camera : {0, 2}) push(Shot(camera, n / 30.0));
  }
  EXPECT_GT(row_count, 0U);
  finish();
  expect_the_speck(30);
}

TEST_F(Library, AWrongFrameIsRefusedAndTheRunGoesOn) {
  options.bits = 12;
  open();
  const Shot shot(0, 0, 12);
  const auto changed = [&](auto member, auto value) {
    VoxwatchFrame frame = shot.frame;
    frame.*member = value;
    return refusal_of(frame);
  };
  EXPECT_THAT(changed(&VoxwatchFrame::camera, 3), HasSubstr("there is no camera 3"));
  EXPECT_THAT(changed(&VoxwatchFrame::width, 80), HasSubstr("camera 'west': the frame is 80 x 120"));
  EXPECT_THAT(changed(&VoxwatchFrame::bits, 16), HasSubstr("from 8 to options.bits, 12"));
  EXPECT_THAT(changed(&VoxwatchFrame::bits, 10), HasSubstr("a pixel has more than 10 bits"));
  EXPECT_THAT(changed(&VoxwatchFrame::stride_bytes, 160), HasSubstr("a row has 320"));
  EXPECT_THAT(changed(&VoxwatchFrame::pixels, nullptr), HasSubstr("no pixels"));
  EXPECT_THAT(changed(&VoxwatchFrame::time_s, std::nan("")), HasSubstr("time is nan"));
  EXPECT_EQ(voxwatch_push(run, nullptr), VOXWATCH_WRONG_INPUT);
  for (int n = 0; n < 60; ++n) {
    for (int camera = 0; camera < 3; ++camera) push(Shot(camera, n / 30.0, 12));
  }
  EXPECT_THAT(refusal_of(shot.frame), HasSubstr("is not after the last one's"));
  finish();
  expect_the_speck(45);
}

TEST_F(Library, WrongOptionsAreRefusedByName) {
  const auto changed = [&](auto member, auto value) {
    VoxwatchOptions wrong = options;
    wrong.*member = value;
    return refusal_of(wrong);
  };
  const std::array<const char*, 2> too_many{"carving.min_cameras=4", nullptr};
  EXPECT_THAT(changed(&VoxwatchOptions::size, 0), HasSubstr("options.size"));
  EXPECT_THAT(changed(&VoxwatchOptions::site, "absent.yaml"), HasSubstr("absent.yaml"));
  EXPECT_THAT(changed(&VoxwatchOptions::config, "missing.yaml"), HasSubstr("missing.yaml"));
  EXPECT_THAT(changed(&VoxwatchOptions::preset, "skye"), HasSubstr("skye"));
  EXPECT_THAT(changed(&VoxwatchOptions::bits, 24), HasSubstr("options.bits is 24"));
  EXPECT_THAT(changed(&VoxwatchOptions::settings, too_many.data()), HasSubstr("has only 3 cameras"));
}

TEST_F(Library, OptionsOfALaterHeaderServeUntilTheyAskForMore) {
  struct {
    VoxwatchOptions known;
    std::int64_t later;
  } longer{options, 1};
  longer.known.size = sizeof longer;
  EXPECT_THAT(refusal_of(longer.known), HasSubstr("ask for more"));
  longer.later = 0;
  EXPECT_EQ(voxwatch_open(&longer.known, &run), VOXWATCH_OK);
}

TEST_F(Library, AlertsComeAndTheRecordingReplays) {
  folder.write(
      "site.yaml",
      std::string(kSite) + "zones: [{name: all, box: {min: [-15, -15], max: [15, 15]}, height: [10, 30]}]");
  const std::string recording = folder / "recording";
  options.record = recording.c_str();
  track_two_seconds();
  EXPECT_THAT(alerts, Contains(std::pair<int, std::string>(VOXWATCH_EVENT_WARNING, "zone")));
  const Outcome replay = run_voxwatch({"replay", recording, "--out", "-"});
  EXPECT_EQ(replay.status, 0) << replay.err;
  EXPECT_EQ(std::ranges::count(replay.out, '\n'), std::ssize(rows) + 1);
}

TEST_F(Library, ACallbackMayNotFinishAndWhatItThrowsFailsTheRun) {
  after_step = [this] {
    if (voxwatch_finish(run) == VOXWATCH_WRONG_INPUT) throw std::logic_error("out of paper");
  };
  open();
  int status = VOXWATCH_OK;
  for (int n = 0; n < 3000 && status == VOXWATCH_OK; ++n) {
    const int set = n / 3;
    const Shot shot(n % 3, set / 30.0);
    status = voxwatch_push(run, &shot.frame);
  }
  EXPECT_EQ(status, VOXWATCH_FAILED);
  EXPECT_EQ(voxwatch_finish(run), VOXWATCH_FAILED);
  EXPECT_THAT(voxwatch_error(), HasSubstr("out of paper"));
}

TEST_F(Library, LiveFramesAreTrackedByTheRunsClock) {
  const std::array<const char*, 4> patient{"pipeline.deadline_ms=1000", "adaptive.quality.enabled=false",
                                           "pipeline.frame_dropping.enabled=false", nullptr};
  options.settings = patient.data();
  options.live = 1;
  open();
  EXPECT_THAT(refusal_of(Shot(0, 1.7e9).frame), HasSubstr("voxwatch_now() is only"));
  while (row_count < 20 && voxwatch_now(run) < 60) {
    const double time_s = voxwatch_now(run);
    for (int camera = 0; camera < 3; ++camera) push(Shot(camera, time_s));
    std::this_thread::sleep_for(std::chrono::milliseconds(30));
  }
  finish();
  ASSERT_GE(rows.size(), 20U);
  const auto near_speck = [](const Row& row) {
    return std::hypot(row.x - speck_at(row.time_s)[0], row.y - speck_at(row.time_s)[1], row.z - 20) < 1;
  };
  EXPECT_GE(std::ranges::count_if(rows, near_speck), 5);  // a busy machine may leave it to coast
}

TEST_F(Library, LiveAPushDoesNotWaitForAStalledEngine) {
  std::promise<void> stalled, released;
  after_step = [&] {
    if (steps != 1) return;
    stalled.set_value();
    released.get_future().wait();
  };
  options.live = 1;
  open();
  stalled.get_future().wait();
  Shot shot(0, 0);
  for (int n = 0; n < 5000; ++n) {
    shot.frame.camera = n % 3;
    shot.frame.time_s = voxwatch_now(run);
    push(shot);
  }
  released.set_value();
  finish();
  EXPECT_GT(dropped, 0);
}

}  // namespace
}  // namespace voxwatch::testing
