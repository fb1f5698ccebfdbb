#include <gmock/gmock.h>

#include "core/geometry/camera_axes.h"
#include "core/geometry/rotation.h"
#include "tests/core/calibration/field.h"

namespace voxwatch::testing {
namespace {

using calibration::Report;
using calibration::Verdict;
using ::testing::HasSubstr;

// Every camera but `faulty` is solved, to within `metres`.
void expect_solved(const Field& field, const Report& report, double metres, int faulty = -1) {
  ASSERT_TRUE(report.site) << report.failure;
  for (int i = 0; i < std::ssize(field.cameras); ++i) {
    ASSERT_EQ(report.cameras[i].solved(), i != faulty) << i << ": " << report.cameras[i].reason;
  }
  ASSERT_EQ(report.site->cameras.size(), field.cameras.size() - (faulty >= 0));
  const auto truth_of = [&](const SiteCamera& camera) { return field.cameras[camera.name.back() - '0']; };
  const SiteCamera& first = report.site->cameras.front();
  for (const SiteCamera& camera : report.site->cameras) {
    SCOPED_TRACE(camera.name);
    const FieldCamera truth = truth_of(camera);
    EXPECT_LT(norm(*camera.position - truth.pose.position), metres);
    EXPECT_LT(norm(turn_of(*camera.camera_from_world * truth.pose.camera_from_world.transposed())),
              0.004 + metres / 30);
    const auto error_s = [&](const SiteCamera& solved) {
      const CameraClock real = truth_of(solved).clock;
      return solved.clock.frame_time_s((30 - real.offset_s - real.readout_s / 2) / real.rate) - 30;
    };
    EXPECT_NEAR(error_s(camera), error_s(first), 0.003);
  }
}

class Seeds : public ::testing::TestWithParam<int> {};

TEST_P(Seeds, FindPosesClocksAndShuttersWhenOffsetsAreMinutes) {
  const Field field(4, GetParam());
  const Report report = field.calibrate(field.positions());
  ASSERT_NO_FATAL_FAILURE(expect_solved(field, report, 0.1));
  for (int i = 0; i < 4; ++i) {
    const SiteCamera& camera = report.site->cameras[i];
    EXPECT_EQ(report.cameras[i].verdict, Verdict::kGood);
    EXPECT_LT(*report.cameras[i].held_out_median_px, field.noise_px);
    EXPECT_NEAR(camera.clock.rate, field.cameras[i].clock.rate, 4e-5);
    EXPECT_NEAR(camera.clock.readout_s, field.cameras[i].clock.readout_s, 0.007);
    EXPECT_NEAR(camera.focal_px->x / field.cameras[i].lens.focal_px.x, 1, 0.004);
  }
  for (int second = 3; second < 57; ++second)
    EXPECT_TRUE(report.site->volume->contains(field.flyer(0, second)));
  EXPECT_EQ(report.overlaps.size(), 6);
}

TEST_P(Seeds, SeeThroughStraysAndOtherMovers) {
  Field field(4, GetParam());
  field.duration_s = 40;
  field.strays = 6;
  field.own_movers = 2;
  expect_solved(field, field.calibrate(field.positions()), 0.3);
}

TEST_P(Seeds, FindTheLensesOfThreePhones) {
  Field field(3, GetParam());
  field.lenses_known = false;
  const Report report = field.calibrate(field.positions());
  ASSERT_NO_FATAL_FAILURE(expect_solved(field, report, 0.6));
  for (int i = 0; i < 3; ++i)
    EXPECT_NEAR(*report.cameras[i].focal_px / field.cameras[i].lens.focal_px.x, 1, 0.02);
}

TEST_P(Seeds, NameAMirroredCameraAndSolveTheRest) {
  Field field(4, GetParam());
  const int faulty = GetParam() % 4;
  field.cameras[faulty].mirrored = true;
  const Report report = field.calibrate(field.positions());
  expect_solved(field, report, 0.3, faulty);
  EXPECT_EQ(report.cameras[faulty].verdict, Verdict::kMirrored);
}

TEST_P(Seeds, NameACameraThatSharesNoView) {
  Field field(4, GetParam());
  const int faulty = GetParam() % 4;
  field.cameras[faulty].slip_s = [](double) { return 1234.5; };  // it filmed another flight
  const Report report = field.calibrate(field.positions());
  expect_solved(field, report, 0.3, faulty);
  EXPECT_EQ(report.cameras[faulty].verdict, Verdict::kNoSharedView);
}

TEST_P(Seeds, NameAClockThatJumpsOrWanders) {
  for (const bool jumps : {true, false}) {
    Field field(4, GetParam());
    const int faulty = GetParam() % 4;
    field.cameras[faulty].slip_s = [=](double time_s) {
      return jumps ? (time_s > 35) * 0.8 : 0.2 * std::sin(time_s / 5);
    };
    const Report report = field.calibrate(field.positions());
    expect_solved(field, report, 0.3, faulty);
    EXPECT_EQ(report.cameras[faulty].verdict, Verdict::kUnsteadyClock) << jumps;
  }
}

TEST_P(Seeds, WriteNothingForCamerasThatSawDifferentFlights) {
  Field field(2, GetParam());
  field.flyers = 0;
  field.own_movers = 1;
  const Report report = field.calibrate();
  EXPECT_FALSE(report.site);
  EXPECT_THAT(report.failure, HasSubstr("no two cameras"));
}

TEST_P(Seeds, WriteNothingForAFlightAlongOneLine) {
  Field field(3, GetParam());
  field.straight = true;
  field.duration_s = 30;
  EXPECT_FALSE(field.calibrate().site);
}

const int kSeeds =
    std::getenv("VOXWATCH_TEST_SEEDS") != nullptr ? std::stoi(std::getenv("VOXWATCH_TEST_SEEDS")) : 2;
INSTANTIATE_TEST_SUITE_P(Each, Seeds, ::testing::Range(1, 1 + kSeeds));

TEST(SelfCalibration, JoinsCamerasThatNeverSawTheFlyerTogether) {
  Field field(5);
  field.duration_s = 90;
  field.cameras[0].blind_from_s = 35;
  field.cameras[0].blind_until_s = 100;
  field.cameras[4].blind_from_s = -10;
  field.cameras[4].blind_until_s = 55;
  const Report report = field.calibrate(field.positions());
  expect_solved(field, report, 0.3);
  EXPECT_EQ(report.overlaps.size(), 9);
}

TEST(SelfCalibration, SortsOutSeveralFlyersInAShortClip) {
  Field field(4);
  field.flyers = 6;
  field.duration_s = 12;
  const Report report = field.calibrate(field.positions());
  ASSERT_TRUE(report.site) << report.failure;
  EXPECT_EQ(report.site->cameras.size(), 4);
  EXPECT_LT(*report.scale->residual_m, 0.3);
}

TEST(SelfCalibration, FindsLongAndWideLensesFromTheSameGuess) {
  Field field(4);
  field.lenses_known = false;
  field.cameras[1].lens.focal_px = {850, 850};
  for (const int far : {0, 2}) {
    FieldCamera& camera = field.cameras[far];
    camera.lens.focal_px = {5500, 5500};
    camera.pose = pose_looking_at({3 * camera.pose.position.x, 3 * camera.pose.position.y, 2}, {0, 0, 22});
  }
  expect_solved(field, field.calibrate(field.positions()), 1.5);
}

TEST(SelfCalibration, SolvesFisheyeAndRationalLensesAndKeepsTheirModels) {
  Field field(3);
  field.cameras[0].lens = {
      {1920, 1080}, {900, 900}, {950, 545}, {0.03, -0.01, 0, 0, 0.002}, {LensModel::kFisheye, 0.001}};
  field.cameras[1].lens.distortion = {0.9, 0.1, 0, 0, 0};
  field.cameras[1].lens.extras = {LensModel::kRational, 1.2, 0.3, 0.01};
  const Report report = field.calibrate(field.positions());
  ASSERT_NO_FATAL_FAILURE(expect_solved(field, report, 0.3));
  for (const int i : {0, 1}) EXPECT_EQ(report.site->cameras[i].lens_extras, field.cameras[i].lens.extras);
}

TEST(SelfCalibration, FindsPixelsThatAreNotSquare) {
  Field field(4);
  field.lenses_known = false;
  field.cameras[2].lens.focal_px.x *= 0.75;
  const Report report = field.calibrate(field.positions());
  ASSERT_NO_FATAL_FAILURE(expect_solved(field, report, 0.6));
  EXPECT_NEAR(report.site->cameras[2].focal_px->x / report.site->cameras[2].focal_px->y, 0.75, 0.01);
}

TEST(SelfCalibration, FollowsAClockThatIsAHundredthFast) {
  Field field(3);
  field.cameras[1].clock = {0, 0.99};
  expect_solved(field, field.calibrate(field.positions()), 0.3);
}

TEST(SelfCalibration, KeepsTheMirrorThatASiteStates) {
  Field field(3);
  field.cameras[1].mirrored = true;
  Site site = field.site();
  site.cameras[1].camera_from_world = joined({.mirrored = true});
  const Report report = field.calibrate(field.positions(), site);
  ASSERT_TRUE(report.site) << report.failure;
  const CameraAxes axes = split_axes(*report.site->cameras.at(1).camera_from_world);
  EXPECT_TRUE(axes.mirrored);
  EXPECT_LT(norm(turn_of(axes.rotation * field.cameras[1].pose.camera_from_world.transposed())), 0.01);
}

TEST(SelfCalibration, RefinesThePosesOfASiteEvenInACrowdThatItCouldNotSortOut) {
  Field field(4);
  field.flyers = 80;
  field.duration_s = 5;
  Site site = field.site();
  EXPECT_THAT(field.calibrate({}, site).failure, HasSubstr("Too much moves at once"));
  for (int i = 0; i < 4; ++i) {
    const FieldCamera& truth = field.cameras[i];
    site.cameras[i].position = truth.pose.position;
    site.cameras[i].camera_from_world = truth.pose.camera_from_world * rotation_about({0, 0, 0.001 * i});
    site.cameras[i].clock = truth.clock;
  }
  const Report report = field.calibrate({}, site);
  ASSERT_TRUE(report.site) << report.failure;
  for (const auto& camera : report.cameras) EXPECT_LT(camera.held_out_median_px.value_or(9), field.noise_px);
}

TEST(SelfCalibration, SolvesTwoCamerasWhoseLensesAreKnown) {
  const Field field(2);
  expect_solved(field, field.calibrate(field.positions()), 1.5);
}

TEST(SelfCalibration, NamesACameraInWhichNothingMoved) {
  Field field(4);
  field.cameras[2].pose = pose_looking_at({0, 70, 2}, {0, 200, 30});
  const Report report = field.calibrate(field.positions());
  expect_solved(field, report, 0.3, 2);
  EXPECT_EQ(report.cameras[2].verdict, Verdict::kNoMotion);
}

TEST(WorldFrame, WithNoSurveyIsUprightAndSaysThatItsScaleIsArbitrary) {
  const Field field(3);
  const Report report = field.calibrate();
  ASSERT_TRUE(report.site) << report.failure;
  EXPECT_EQ(report.scale->fixed_by, "nothing");
  EXPECT_THAT(report.scale->note, HasSubstr("arbitrary"));
  for (int i = 0; i < 3; ++i) {
    EXPECT_NEAR(report.site->cameras[i].camera_from_world->rows[2].z,
                field.cameras[i].pose.camera_from_world.rows[2].z, 0.02);
  }
}

TEST(WorldFrame, TakesItsScaleFromOneDistance) {
  const Field field(3);
  const auto apart_m = [&](int a, int b) {
    return norm(field.cameras[a].pose.position - field.cameras[b].pose.position);
  };
  calibration::Survey survey;
  survey.distance = {0, 1, apart_m(0, 1)};
  const Report report = field.calibrate(survey);
  ASSERT_TRUE(report.site) << report.failure;
  EXPECT_EQ(report.scale->fixed_by, "distance");
  EXPECT_NEAR(norm(*report.site->cameras[1].position - *report.site->cameras[2].position), apart_m(1, 2),
              0.3);
}

TEST(WorldFrame, ComesFromLandmarksThatNoTwoCamerasShare) {
  const Field field(3);
  calibration::Survey survey;
  for (int i = 0; i < 6; ++i) {
    const FieldCamera& camera = field.cameras[i % 2];
    const Vec3 point = field.flyer(7, 9 * i);
    survey.landmarks.push_back({"mark", {}, i % 2, *Camera(camera.lens, camera.pose).project(point), point});
  }
  const Report report = field.calibrate(survey);
  ASSERT_NO_FATAL_FAILURE(expect_solved(field, report, 0.6));
  EXPECT_EQ(report.scale->fixed_by, "landmarks");
  ASSERT_EQ(report.landmarks.size(), 6);
  for (const auto& landmark : report.landmarks) EXPECT_LT(*landmark.residual_px, 2);
}

}  // namespace
}  // namespace voxwatch::testing
