// Runs `voxwatch calibrate` as a user, or the console, would.
#include <gmock/gmock.h>

#include <format>
#include <nlohmann/json.hpp>
#include <sstream>

#include "core/site/site_file.h"
#include "tests/core/calibration/field.h"
#include "tests/support/program.h"

namespace voxwatch::testing {
namespace {

using nlohmann::json;
using ::testing::HasSubstr;

class Calibrate : public ::testing::Test {
 protected:
  Outcome run(std::vector<std::string> more) const {
    more.insert(more.begin(), {"calibrate", field_.write(scratch_), "--out", solved_});
    return run_voxwatch(more);
  }

  // At 47 degrees north on WGS 84, a degree of latitude is 111,171 m, and one of longitude 76,056 m.
  std::filesystem::path write_log(int flyer) const {
    std::string log = "time,latitude,longitude,altitude\n2026-05-01T06:29:00+02:00,0,0,0\n";
    for (int tick = 0; tick < 300; ++tick) {
      const Vec3 at = field_.flyer(flyer, tick * 0.2);
      log += std::format("2026-05-01T06:30:{:06.3f}+02:00,{:.9f},{:.9f},{:.3f}\n", tick * 0.2,
                         47 + at.y / 111171, 8 + at.x / 76056, at.z);
    }
    return scratch_.write("log.csv", log);
  }

  // The last is marked 60 pixels out.
  std::filesystem::path write_landmarks(int count) const {
    const Camera camera(field_.cameras[1].lens, field_.cameras[1].pose);
    std::string table = "name,camera,pixel_x,pixel_y,x,y,z\n";
    for (int i = 0; i < count; ++i) {
      const Vec2 pixel{150.0 + i * 731 % 1600, 100.0 + i * 337 % 900};
      const Vec3 at = camera.pose().position + *camera.ray(pixel) * (30 + i * 17 % 60) + Vec3{5e5, 5e6, 0};
      table += std::format("mark {},cam1,{},{},{:.4f},{:.4f},{:.4f}\n", i,
                           pixel.x + (i == count - 1 ? 60 : 0), pixel.y, at.x, at.y, at.z);
    }
    return scratch_.write("landmarks.csv", table);
  }

  ScratchFolder scratch_;
  Field field_{3};
  std::filesystem::path solved_ = scratch_ / "solved.yaml";
};

TEST_F(Calibrate, FitsALogInUnixTimeAsWellAsOneThatStartsAtZero) {
  const auto solved_with = [&](double start_s) {
    std::string log = "time,x,y,z\n";
    for (int tick = 0; tick < 300; ++tick) {
      const Vec3 at = field_.flyer(0, tick * 0.2);
      log += std::format("{:.1f},{:.4f},{:.4f},{:.4f}\n", start_s + tick * 0.2, at.x, at.y, at.z);
    }
    EXPECT_EQ(run({"--reference", scratch_.write("log.csv", log)}).status, 0);
    return read_site(solved_).cameras.at(0);
  };
  constexpr double kUnixS = 1'777'639'860;
  const SiteCamera plain = solved_with(0), late = solved_with(kUnixS);
  EXPECT_LT(norm(*late.position - *plain.position), 0.002);
  EXPECT_NEAR(late.clock.offset_s - kUnixS, plain.clock.offset_s, 0.001);
}

// In a short flight, many trails of a flock begin or end within a stretch that another camera saw.
TEST_F(Calibrate, TakesNoBrokenTrailForASlipOfTheClock) {
  const Outcome made = run_voxwatch({"simulate", "scenario:demo,ring.stations=4", "--duration", "6",
                                     "--width", "480", "--out", scratch_ / "flock"});
  ASSERT_EQ(made.status, 0) << made.err;
  std::string site = "cameras:\n";
  for (int i = 1; i <= 4; ++i)
    site += std::format("  - {{name: cam{0}, source: flock/footage/cam{0}.nut}}\n", i);
  const Outcome outcome = run_voxwatch({"calibrate", scratch_.write("bare.yaml", site), "--out", solved_});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(read_site(solved_).cameras.size(), 4) << outcome.out;
}

TEST_F(Calibrate, WritesASiteThatTracksAndReportsRisingProgress) {
  field_ = Field(4);
  field_.cameras[3].mirrored = true;
  const Outcome outcome = run({});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("'cam3' is left out: its picture is mirrored"));
  EXPECT_THAT(outcome.out, HasSubstr("The scale is arbitrary"));
  EXPECT_THAT(scratch_.read("solved.yaml"), HasSubstr("# The scale is arbitrary"));
  std::istringstream lines(outcome.err);
  int percent = 0;
  for (std::string line; std::getline(lines, line); percent = std::stoi(line.substr(1))) {
    ASSERT_THAT(line, ::testing::MatchesRegex(R"(\[[ 0-9]{3}%\] .+)"));
    EXPECT_GE(std::stoi(line.substr(1)), percent);
  }
  EXPECT_EQ(percent, 100);
  EXPECT_EQ(run_voxwatch({"track", solved_, "--out", scratch_ / "tracks.csv"}).status, 0);
  EXPECT_GT(std::ranges::count(scratch_.read("tracks.csv"), '\n'), 1500);
}

TEST_F(Calibrate, TakesOriginNorthAndEpochFromAGeographicLog) {
  const Outcome outcome = run({"--reference", write_log(0), "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const json report = json::parse(outcome.out);
  EXPECT_EQ(report["scale"]["fixed_by"], "reference");
  EXPECT_EQ(report["cameras"][2]["verdict"], "good");
  EXPECT_EQ(report["overlaps"].size(), 3);
  const Site site = read_site(solved_);
  const Vec3 start = field_.flyer(0, 0);
  EXPECT_EQ(site.epoch, "2026-05-01T04:30:00Z");
  EXPECT_NEAR(site.origin->latitude_deg, 47 + start.y / 111171, 1e-8);
  for (int i = 0; i < 3; ++i) {
    const CameraClock& clock = field_.cameras[i].clock;
    EXPECT_LT(norm(*site.cameras[i].position + start - field_.cameras[i].pose.position), 0.4);
    EXPECT_NEAR(site.cameras[i].clock.frame_time_s(30 - clock.offset_s),
                clock.frame_time_s(30 - clock.offset_s), 0.005);
  }
}

TEST_F(Calibrate, RefusesTheLogOfAnotherFlight) {
  const Outcome outcome = run({"--reference", write_log(5)});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("the reference log matches nothing"));
  EXPECT_FALSE(exists(solved_));
}

TEST_F(Calibrate, RefusesALogThatMatchesOnlyAPartOfTheFlight) {
  std::string log = "time,x,y,z\n";
  for (int tick = 0; tick < 300; ++tick) {
    const Vec3 at = field_.flyer(tick < 120 ? 0 : 5, tick * 0.2);
    log += std::format("{:.1f},{},{},{}\n", tick * 0.2, at.x, at.y, at.z);
  }
  EXPECT_EQ(run({"--reference", scratch_.write("log.csv", log)}).status, 1);
}

TEST_F(Calibrate, LeavesAnEarlierResultAloneWhenTheSolveFails) {
  field_.straight = true;
  field_.duration_s = 30;
  scratch_.write("solved.yaml", "earlier");
  const Outcome outcome = run({"--json"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_EQ(json::parse(outcome.out)["written"], false);
  EXPECT_EQ(scratch_.read("solved.yaml"), "earlier");
}

TEST_F(Calibrate, WarnsThatSwappedAxesTurnTheSiteOver) {
  std::string rows;
  for (int i = 0; i < 3; ++i) {
    const Vec3 at = field_.cameras[i].pose.position;
    rows += std::format("cam{},{},{},{}\n", i, at.x, at.y, at.z);
  }
  const auto warnings = [&](const std::string& header) {
    const Outcome outcome = run({"--positions", scratch_.write("positions.csv", header + rows), "--json"});
    return json::parse(outcome.out)["warnings"].get<std::vector<std::string>>();
  };
  EXPECT_THAT(warnings("camera,x,y,z\n"), ::testing::IsEmpty());
  EXPECT_THAT(warnings("camera,y,x,z\n"), ::testing::ElementsAre(HasSubstr("x and y swapped")));
}

TEST_F(Calibrate, KeepsLensesWhenAsked) {
  ASSERT_EQ(run({"--keep-lenses"}).status, 0);
  EXPECT_EQ(read_site(solved_).cameras[1].focal_px, field_.site().cameras[1].focal_px);
}

TEST_F(Calibrate, StaysInTheFrameOfASiteThatHasPoses) {
  ASSERT_EQ(run({"--distance", "cam0,cam2,50"}).status, 0);
  const Outcome again = run_voxwatch({"calibrate", solved_, "--out", scratch_ / "again.yaml", "--json"});
  ASSERT_EQ(again.status, 0) << again.err;
  EXPECT_EQ(json::parse(again.out)["scale"]["fixed_by"], "site");
  EXPECT_LT(
      norm(*read_site(scratch_ / "again.yaml").cameras[1].position - *read_site(solved_).cameras[1].position),
      0.1);
}

TEST_F(Calibrate, PosesACameraFromLandmarksAndShowsTheOneThatIsWrong) {
  field_.lenses_known = false;
  field_.cameras[1].lens.distortion = {};
  const Outcome outcome = run({"--landmarks", write_landmarks(9), "--landmarks-only", "--json"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const json landmarks = json::parse(outcome.out)["landmarks"];
  for (int i = 0; i < 9; ++i) EXPECT_NEAR(landmarks[i]["residual_px"].get<double>(), i == 8 ? 60 : 0, 1);
  EXPECT_THAT(outcome.err, HasSubstr("landmark 'mark 8' does not fit"));
  const Site site = read_site(solved_);
  EXPECT_LT(norm(*site.cameras[1].position - Vec3{5e5, 5e6, 0} - field_.cameras[1].pose.position), 0.1);
  EXPECT_FALSE(site.cameras[0].position);
}

TEST_F(Calibrate, SaysHowManyLandmarksAPoseTakes) {
  const Outcome outcome = run({"--landmarks", write_landmarks(3), "--landmarks-only"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.out, HasSubstr("needs 4 landmarks"));
}

TEST_F(Calibrate, NamesTheCauseOfWrongInput) {
  field_.duration_s = 1;
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"--distance", "cam0,cam1"}, "north,east,41.5"},
      {{"--distance", "cam0,kam1,4"}, "did you mean 'cam1'"},
      {{"--positions", scratch_.write("a.csv", "camera,x,y,z\ncam0,1,2,3\n")}, "at least two positions"},
      {{"--positions", scratch_.write("b.csv", "camera,x,y,z\ncam0,1,2,3\ncam0,1,2,4\n")}, "b.csv:3"},
      {{"--reference", scratch_.write("c.csv", "time,latitude,longitude\n0,1,2\n")},
       "no column named altitude"},
      {{"--reference", scratch_.write("d.csv", "time,latitude,longitude,altitude\n0,91,2,3\n")}, "d.csv:2:2"},
      {{"--reference", scratch_.write("e.csv", "time,x,y,z\n10:30,1,2,3\n")}, "date and time"},
      {{"--landmarks-only"}, "needs --landmarks"},
      {{"--checkerboard", "9"}, "as in 9x6"},
      {{"--checkerboard", "9x6"}, "not a table"}};
  for (const auto& [arguments, message] : cases) {
    const Outcome outcome = run(arguments);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace voxwatch::testing
