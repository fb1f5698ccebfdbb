// Live sources against real servers on loopback.
#include <gtest/gtest.h>

#include <cmath>

#include "core/capture/live_address.h"
#include "core/capture/live_source.h"
#include "core/site/source_address.h"
#include "tests/support/cameras/mjpeg_server.h"
#include "tests/support/cameras/rtsp_publisher.h"
#include "tests/support/cameras/rtsp_server.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

using namespace std::chrono_literals;
using std::chrono::steady_clock;
using std::chrono::system_clock;

constexpr PictureSize kSize{128, 96};

class LiveCamera : public ::testing::Test {
 protected:
  void open(const std::string& address) {
    source_ = open_live_source({.name = "north", .source = address, .size = kSize}, settings_);
    pool_ = pool_for(source_->info(), 2, allocate_pageable);
  }

  // Reads until that holds. Only a hang takes a minute.
  ::testing::AssertionResult read_until(const std::function<bool()>& done) {
    for (const auto until = steady_clock::now() + 60s; steady_clock::now() < until;) {
      frame_ = source_->next(&*pool_);
      for (const std::string& notice : source_->take_notices()) notices_ += notice + "\n";
      if (frame_) {
        EXPECT_GT(frame_->source_time_s, std::exchange(last_time_s_, frame_->source_time_s));
      }
      if (done()) return ::testing::AssertionSuccess();
    }
    return ::testing::AssertionFailure() << "it never came to that. Notices: " << notices_;
  }

  ::testing::AssertionResult gives_frames() {
    int frames = 0;
    return read_until([&] { return frame_ && source_->link().trouble.empty() && ++frames == 20; });
  }

  ::testing::AssertionResult tells_of(const std::string& words) {
    return read_until([&] { return notices_.find(words) != std::string::npos; });
  }

  void TearDown() override { EXPECT_FALSE(mentions(notices_, {"s3cr3t"})); }

  LiveSettings settings_{.stall_s = 1, .max_backoff_s = 0.2};
  std::unique_ptr<LiveSource> source_;
  std::optional<PicturePool> pool_;
  std::optional<Frame> frame_;
  double last_time_s_ = -1;
  std::string notices_;
};

class RtspCamera : public LiveCamera {
 protected:
  explicit RtspCamera(SenderClock clock = SenderClock::kOwn) : server_(clock) {}

  void publish(PictureSize size, std::chrono::milliseconds delay = 0ms,
               std::chrono::milliseconds error = 0ms) {
    publisher_.reset();
    publisher_.emplace(
        Publication{server_.address(), counting_clip(ClipCodec::kH264, size), began_, delay, error});
  }

  // Of the frame in hand, within the clip's one second.
  double error_of_time_s() const {
    const std::chrono::duration<double> origin =
        (system_clock::now() - began_) - (steady_clock::now() - source_->origin());
    const double captured_s = static_cast<double>(number_in_counting_clip(frame_->picture)) / kClipFps;
    return std::remainder(origin.count() + frame_->source_time_s - captured_s, 1);
  }

  ::testing::AssertionResult comes_to_be_dated(double late_s, double within_s) {
    int in_a_row = 0;
    return read_until([&] {
      if (frame_) in_a_row = std::abs(error_of_time_s() - late_s) < within_s ? in_a_row + 1 : 0;
      return in_a_row == 10;
    });
  }

  system_clock::time_point began_ = std::chrono::floor<std::chrono::milliseconds>(system_clock::now());
  RtspServer server_;
  std::optional<RtspPublisher> publisher_;
};

class ReportingCamera : public RtspCamera {
 protected:
  ReportingCamera() : RtspCamera(SenderClock::kPublishers) {}
};

TEST_F(ReportingCamera, SenderReportsDateFramesByTheirCaptureHoweverLateTheyCome) {
  publish(kSize, 300ms);
  open(server_.address());
  EXPECT_TRUE(comes_to_be_dated(0, 0.005));
  EXPECT_TRUE(source_->info().live);
  EXPECT_TRUE(frame_->coded.stream);
  EXPECT_EQ(frame_->coded.packets.size(), 1U);
}

TEST_F(RtspCamera, OverUdpAndByArrivalFramesAreDatedWhenTheyCome) {
  settings_.rtsp_transport = RtspTransport::kUdp;
  settings_.capture_time = CaptureTime::kArrival;
  publish(kSize, 300ms);
  open(server_.address());
  EXPECT_TRUE(comes_to_be_dated(0.3, 0.03));
}

TEST_F(ReportingCamera, AClockThatIsAnHourOutIsNotBelieved) {
  publish(kSize, 0ms, 1h + 400ms);
  open(server_.address());
  EXPECT_TRUE(tells_of("s ahead of this machine's, so its frames are dated by their arrival"));
  EXPECT_TRUE(comes_to_be_dated(0, 0.03));
}

TEST_F(RtspCamera, WhileIdleItGivesNothingAndAfterwardsGoesOnFromAKeyFrame) {
  publish(kSize);
  open(server_.address());
  ASSERT_TRUE(gives_frames());
  source_->set_idle(true);
  ASSERT_TRUE(read_until([&] { return !frame_; }));
  for (int i = 0; i < 15; ++i) EXPECT_FALSE(source_->next(&*pool_));
  source_->set_idle(false);
  EXPECT_TRUE(gives_frames());
  EXPECT_GT(source_->decoding_s(), 0);
}

TEST_F(RtspCamera, ItComesBackWithAnotherResolutionAndOtherTimestamps) {
  publish(kSize);
  open(server_.address());
  ASSERT_TRUE(gives_frames());
  began_ -= 1000s;
  publish({256, 192});
  EXPECT_TRUE(tells_of("camera 'north' sends pictures of 256 x 192, 8-bit, which are scaled to 128 x 96"));
  EXPECT_TRUE(comes_to_be_dated(0, 0.03));
}

TEST_F(RtspCamera, AWrongPasswordIsNamedAsTheCause) {
  publish(kSize);
  open(server_.address("s3cr3t-but-wrong"));
  EXPECT_TRUE(tells_of("camera 'north' gives no frames: it refuses the user or the password"));
}

class MjpegCamera : public LiveCamera {
 protected:
  MjpegCamera() { server_.show(counting_clip(ClipCodec::kJpeg, kSize)); }

  MjpegServer server_;
};

TEST_F(MjpegCamera, OneThatIsDownAtFirstIsFoundLater) {
  open(server_.address());
  EXPECT_TRUE(tells_of("Connection refused"));
  EXPECT_EQ(source_->info().format, (PictureFormat{kSize, 8}));
  server_.start();
  EXPECT_TRUE(gives_frames());
  EXPECT_TRUE(mentions(notices_, {"camera 'north' is back after"}));
}

TEST_F(MjpegCamera, TheWatchdogCatchesOneThatHangs) {
  server_.start();
  open(server_.address());
  ASSERT_TRUE(gives_frames());
  server_.show({});
  EXPECT_TRUE(tells_of("no frame came for 1 s"));
  server_.show(counting_clip(ClipCodec::kJpeg, kSize));
  EXPECT_TRUE(gives_frames());
}

TEST_F(MjpegCamera, AReadThatWouldNeverEndIsInterrupted) {
  settings_.stall_s = 1e6;
  server_.start();
  open(server_.address());
  ASSERT_TRUE(gives_frames());
  server_.show({});
  source_->interrupt();
  EXPECT_FALSE(source_->next(&*pool_));
  source_.reset();
}

TEST_F(MjpegCamera, PicturesOfTheSameShapeAreScaledAndOthersAreAFaultUntilTheyChangeBack) {
  server_.start();
  open(server_.address());
  server_.show(counting_clip(ClipCodec::kJpeg, {64, 48}));
  ASSERT_TRUE(tells_of("64 x 48, 8-bit, which are scaled to 128 x 96"));
  ASSERT_TRUE(gives_frames());
  EXPECT_NEAR(frame_->picture.row<std::uint8_t>(90)[70], 250, 3);
  EXPECT_LT(frame_->picture.row<std::uint8_t>(90)[58], 220);
  EXPECT_FALSE(frame_->coded.stream);

  server_.show(counting_clip(ClipCodec::kJpeg, {128, 72}));
  ASSERT_TRUE(read_until([&] { return source_->link().unfit; }));
  EXPECT_FALSE(frame_);
  EXPECT_TRUE(mentions(source_->link().trouble, {"128 x 72", "[128, 96]"}));

  server_.show(counting_clip(ClipCodec::kJpeg, kSize));
  EXPECT_TRUE(gives_frames());
  EXPECT_TRUE(frame_->coded.stream);
  EXPECT_TRUE(mentions(notices_, {"sends pictures of 128 x 96, 8-bit again"}));
}

TEST_F(MjpegCamera, AWebPageAndADamagedPictureAreToldApartFromAStream) {
  server_.answer("HTTP/1.0 200 OK\r\nContent-Type: text/html\r\n\r\n<html><body>Log in</body></html>\n");
  server_.start();
  open(server_.address());
  EXPECT_TRUE(tells_of("is no MJPEG stream"));
  server_.answer(
      "HTTP/1.0 200 OK\r\n\r\n--a\r\nContent-Type: image/jpeg\r\nContent-Length: 4\r\n\r\njunk\r\n");
  EXPECT_TRUE(read_until([&] { return source_->link().frames_lost > 0; }));
  EXPECT_EQ(last_time_s_, -1);
}

TEST_F(MjpegCamera, ThePasswordGoesToACameraThatAsksForIt) {
  server_.answer("HTTP/1.0 401 Unauthorized\r\nWWW-Authenticate: Basic realm=\"camera\"\r\n\r\n");
  server_.start();
  open(server_.address());
  EXPECT_TRUE(read_until([&] { return mentions(server_.last_request(), {"Basic YWRtaW46czNjcjN0"}); }));
}

TEST_F(MjpegCamera, ARedirectCannotLeadToAFile) {
  const ScratchFolder folder;
  const std::string file = folder.write("a.mjpg", "--a\r\nContent-Type: image/jpeg\r\n\r\njunk\r\n--a\r\n");
  server_.answer("HTTP/1.0 302 Found\r\nLocation: file://" + file + "\r\n\r\n");
  server_.start();
  open(server_.address());
  EXPECT_TRUE(tells_of("gives no frames"));
  EXPECT_EQ(source_->link().frames_lost, 0);
  EXPECT_FALSE(mentions(notices_, {"closed the connection"}));
}

TEST_F(LiveCamera, ADeviceThatIsNotPluggedInIsSought) {
  open("/dev/v4l/by-id/no-such-camera");
  EXPECT_TRUE(tells_of("gives no frames: No such file or directory. Trying again"));
}

TEST(LiveAddress, WhatCannotBeReadIsRefusedWithoutItsPassword) {
  const auto refusal = [](const std::string& source, CameraClock clock = {}) {
    const std::string text =
        refusal_of([&] { live_protocol({.name = "north", .source = source, .clock = clock}); });
    EXPECT_FALSE(mentions(text, {"cr3t"}));
    return text;
  };
  EXPECT_TRUE(mentions(refusal("ftp://a:s3cr3t@camera.invalid/x"), {"camera 'north'", "must be rtsp://"}));
  EXPECT_TRUE(mentions(refusal("rtsp://a:s3/cr3t@camera.invalid/x"), {"%2F"}));
  EXPECT_TRUE(mentions(refusal("rtsp://a:s3cr3t@/x"), {"names no host"}));
  EXPECT_TRUE(mentions(refusal("http://camera.invalid/x\r\nHost: a"), {"control character"}));
  EXPECT_TRUE(mentions(refusal("/dev/video0", {.offset_s = -30}), {"within 1 s"}));
  EXPECT_EQ(refusal("RTSP://a:s3@cr3t@[::1]:554/x?y=1", {.offset_s = -0.2}), "(accepted)");
  EXPECT_EQ(shown_source("http://camera.invalid/video?pwd=s3@cr3t"), "http://***");
  EXPECT_EQ(shown_source("rtsp://camera.invalid/user=admin_password=s3cr3t_channel=1"),
            "rtsp://camera.invalid/user=admin_password=***");
}

}  // namespace
}  // namespace voxwatch::testing
