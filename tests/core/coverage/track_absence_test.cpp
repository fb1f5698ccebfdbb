#include "core/coverage/track_absence.h"

#include <gmock/gmock.h>

#include <random>

#include "core/geometry/rotation.h"

namespace voxwatch {
namespace {

using enum AbsenceReason;
using ::testing::HasSubstr;

// Two cameras at right angles, half a frame apart, which see flyers circle among strays. The tests then spoil
// what the site says of them.
class Absence : public ::testing::Test {
 protected:
  Absence() {
    for (const Vec3 position : {Vec3{100, 0, 0}, {0, 100, 0}}) {
      SiteCamera& camera = site_.cameras.emplace_back(position.x > 0 ? "east" : "north");
      camera.set_intrinsics({{1280, 720}, {1000, 1000}, {639.5, 359.5}});
      camera.position = position;
      camera.camera_from_world = pose_looking_at(position, {}).camera_from_world;
    }
    site_.cameras[1].clock.offset_s = 1.0 / 60;
    truth_ = site_;
  }

  void tilt_north(double by_px) {
    Mat3& rotation = *site_.cameras[1].camera_from_world;
    rotation = rotation_about({by_px / 1000, 0, 0}) * rotation;
  }

  CameraStatus status_at(std::size_t camera, double source_time_s) {
    MotionPacket packet{.source_time_s = source_time_s, .sight = sights_[camera]};
    const double time_s = truth_.cameras[camera].clock.frame_time_s(source_time_s);
    const Camera lens = truth_.cameras[camera].calibrated();
    for (int flyer = 0; flyer < flyers_[camera]; ++flyer) {
      const double angle = time_s * pace_ + flyer * 2.4;
      const Vec2 pixel = *lens.project({8 * std::cos(angle), flyer - 4.0, 8 * std::sin(angle)});
      packet.blobs.push_back({.centre_px = {static_cast<float>(pixel.x), static_cast<float>(pixel.y)}});
    }
    std::uniform_real_distribution<float> share;
    for (int stray = 0; stray < 4; ++stray)
      packet.blobs.push_back({.centre_px = {1280 * share(dice_), 720 * share(dice_)}});
    return {.state = CameraState::kWatching,
            .last_frame_time_s = site_.cameras[camera].clock.frame_time_s(source_time_s),
            .motion = std::make_shared<const MotionPacket>(std::move(packet))};
  }

  TrackAbsence explain(int stride = 1) {
    for (const int last = step_ + 150; step_ < last; step_ += stride) {
      Snapshot snapshot;
      snapshot.fusion.time_s = step_ / 30.0;
      for (const std::size_t camera : {0, 1}) snapshot.cameras.push_back(status_at(camera, step_ / 30.0));
      motion_.add(snapshot);
    }
    return explain_absence(site_, volume_, {}, motion_);
  }

  Site site_, truth_;
  Box volume_{{-20, -20, -20}, {20, 20, 20}};
  std::array<int, 2> flyers_{1, 1};
  std::array<Sight, 2> sights_{};
  double pace_ = 1;
  std::mt19937 dice_{1};
  RecentMotion motion_;
  int step_ = 0;
};

TEST_F(Absence, StraysAreNoMotionAndWhatMovedLongAgoIsForgotten) {
  EXPECT_NE(explain().reason, kNoMotion);
  flyers_ = {0, 0};
  EXPECT_EQ(explain().reason, kNoMotion);
}

TEST_F(Absence, ACameraThatLooksAwayLeavesNoOverlapWhetherOrNotAnythingMoves) {
  site_.cameras[1].camera_from_world = pose_looking_at({0, 100, 0}, {0, 200, 0}).camera_from_world;
  EXPECT_EQ(explain().finding, "no overlap");
  flyers_ = {0, 0};
  EXPECT_EQ(explain().finding, "no overlap");
}

TEST_F(Absence, MotionInOneCameraNamesIt) {
  flyers_ = {0, 1};
  const TrackAbsence absence = explain();
  EXPECT_EQ(absence.reason, kNoOverlap);
  EXPECT_THAT(absence.advice, HasSubstr("Only 'north'"));
}

TEST_F(Absence, AWrongAimIsToldInPixelsEvenFromFewSnapshots) {
  tilt_north(25);
  for (const int stride : {1, 4}) {
    const TrackAbsence absence = explain(stride);
    EXPECT_EQ(absence.reason, kRaysMiss);
    EXPECT_NEAR(absence.miss_px, 25, 2);
    EXPECT_THAT(absence.advice, HasSubstr("'east' and 'north'"));
  }
}

TEST_F(Absence, AFlocksChanceMeetingsDoNotHideAWrongAim) {
  flyers_ = {10, 10};
  tilt_north(-25);
  EXPECT_NEAR(explain().miss_px, 25, 2);
}

TEST_F(Absence, AWrongClockMakesRaysMiss) {
  site_.cameras[1].clock.offset_s += 0.5;
  EXPECT_EQ(explain().reason, kRaysMiss);
}

TEST_F(Absence, AFastFlyerBetweenTwoExposuresIsNoMiss) {
  pace_ = 4;  // up to 5 px from one camera's exposure to the other's
  const TrackAbsence absence = explain();
  EXPECT_EQ(absence.reason, kUnconfirmed);
  EXPECT_LT(absence.miss_px, 1);
}

TEST_F(Absence, RaysThatMeetOutsideTheVolumeSaySo) {
  volume_.min.z = 10;
  EXPECT_EQ(explain().reason, kOutsideVolume);
}

TEST_F(Absence, ABlindCameraIsNotTakenForAnEmptySky) {
  flyers_ = {0, 0};
  sights_[0] = Sight::kOverflowed;
  const TrackAbsence absence = explain();
  EXPECT_EQ(absence.reason, kBlind);
  EXPECT_THAT(absence.advice, HasSubstr("'east' sees too much motion"));
}

}  // namespace
}  // namespace voxwatch
