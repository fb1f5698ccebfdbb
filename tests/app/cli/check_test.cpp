#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "tests/support/messages.h"
#include "tests/support/program.h"
#include "tests/support/test_data.h"

namespace voxwatch::testing {
namespace {

constexpr std::string_view kSite = R"(version: 1
volume: {min: [-1, -1, -1], max: [1, 1, 1]}
cameras:
  - name: east
    source: frames
    fps: 2
    size: [8, 6]
    focal: [4, 4]
    centre: [3.5, 2.5]
    position: [10, 0, 0]
    rotation: [[0, 1, 0], [0, 0, -1], [-1, 0, 0]]
  - name: south
    source: south.csv
    size: [640, 480]
    focal: [500, 500]
    centre: [319.5, 239.5]
    position: [0, -10, 0]
    rotation: [[1, 0, 0], [0, 0, -1], [0, 1, 0]]
    clock: {offset: -0.25, rate: 2}
)";

std::string site_with(std::string_view old_text, std::string_view new_text) {
  std::string site(kSite);
  return site.replace(site.find(old_text), old_text.size(), new_text);
}

Outcome check(std::string_view site, std::vector<std::string> flags = {}) {
  const ScratchFolder folder;
  for (const char* name : {"frames/1.pgm", "frames/2.pgm", "frames/3.pgm"}) {
    folder.write(name, "P5 8 6 255\n" + std::string(48, 'a'));
  }
  folder.write("south.csv", "time,x,y\n0.5,1,2\n0.75,3,4\n1,5,6\n");
  flags.insert(flags.begin(), {"check", folder.write("site.yaml", site)});
  return run_voxwatch(flags);
}

void expect_refusal(const Outcome& outcome, std::initializer_list<std::string_view> parts) {
  EXPECT_EQ(outcome.status, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_TRUE(mentions(outcome.err, parts));
}

void expect_warning(const Outcome& outcome, std::initializer_list<std::string_view> parts) {
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.err, parts));
}

TEST(Check, PrintsWhatItUnderstood) {
  const Outcome outcome = check(kSite, {"--set", "system.target_fps=12"});
  EXPECT_EQ(outcome.status, 0);
  EXPECT_EQ(outcome.err, "");
  // A picture twice as wide as its focal length spans 90 degrees; 2 atan(3 / 4) is 73.7.
  EXPECT_TRUE(mentions(outcome.out, {"2 cameras, ready to track", "8 x 6 px, 8-bit", "90.0 x 73.7 degrees",
                                     "0.750 to 1.750 s of site time", "system.target_fps: 12"}));
}

TEST(Check, PrintsJsonForScripts) {
  const auto json = nlohmann::json::parse(check(kSite, {"--json"}).out);
  EXPECT_EQ(json.at("trackable").dump(), "true");
  EXPECT_EQ(json.at("volume").at("max").dump(), "[1.0,1.0,1.0]");
  EXPECT_EQ(json.at("cameras").at(0).at("kind").dump(), "\"images\"");
  EXPECT_EQ(json.at("cameras").at(0).at("site_time_s").dump(), "[0.0,1.0]");
  EXPECT_EQ(json.at("cameras").at(1).at("fps").dump(), "4.0");
}

TEST(Check, RefusesAMissingFile) {
  const ScratchFolder folder;
  expect_refusal(run_voxwatch({"check", folder / "gone.yaml"}), {"gone.yaml", "No such file"});
  expect_refusal(check(site_with("south.csv", "gone.csv")),
                 {"site.yaml:13:13", "camera 'south'", "gone.csv", "No such file"});
}

TEST(Check, RefusesAWrongPictureSize) {
  expect_refusal(check(site_with("[8, 6]", "[16, 10]")),
                 {"site.yaml:5:13", "camera 'east'", "8 x 6", "[16, 10]"});
}

TEST(Check, RefusesAMatrixThatIsNoRotation) {
  expect_refusal(check(site_with("[-1, 0, 0]]", "[-1, 1, 0]]")),
                 {"site.yaml:11:15", "cameras[0].rotation", "not a rotation", "row 3"});
}

TEST(Check, RefusesAnUnknownKey) {
  expect_refusal(check(site_with("position", "postion")),
                 {"site.yaml:10:5", "unknown key 'postion'", "'position'"});
}

TEST(Check, RefusesASingleCamera) {
  expect_refusal(check(kSite.substr(0, kSite.find("  - name: south"))),
                 {"site.yaml:4:5", "'east' is the only camera", "two or more"});
}

TEST(Check, RefusesViewsThatNeverMeetUnlessAVolumeIsStated) {
  std::string site = site_with("[0, -10, 0]", "[30, 10, 0]");
  expect_warning(check(site), {"site.yaml:12:5", "camera 'south' sees none of the volume"});
  expect_refusal(check(site.replace(site.find("volume"), 1, "#")), {"site.yaml", "no two cameras see"});
}

TEST(Check, AcceptsCamerasThatAreNotCalibratedOrHaveNoSource) {
  const Outcome outcome = check("cameras:\n- {name: a, source: frames, fps: 2}\n- {name: b}");
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.out, {"not ready to track", "8 x 6 px", "none yet", "not calibrated yet"}));
}

TEST(Check, NeitherOpensALiveSourceNorPrintsItsPassword) {
  const Outcome outcome =
      check(site_with("south.csv", "rtsp://admin:secret@camera.invalid/main"), {"--json"});
  expect_warning(outcome, {"camera 'south' was not opened"});
  EXPECT_TRUE(mentions(outcome.out, {"rtsp://***@camera.invalid/main"}));
  EXPECT_FALSE(mentions(outcome.out + outcome.err, {"secret"}));
}

TEST(Check, WarnsOfLikelySlips) {
  expect_warning(check(site_with("offset: -0.25", "offset: 250")), {"'south' shares no time", "offset"});
  expect_warning(check(site_with("source: south.csv\n    size: [640, 480]", "source: frames\n    fps: 2")),
                 {"'south' has the same source as 'east'"});
  expect_warning(check(site_with("[500, 500]", "[4.2, 4.2]")),
                 {"site.yaml:12:5", "in pixels, not millimetres"});
  expect_warning(check(site_with("[319.5, 239.5]", "[639.5, 479.5]")),
                 {"'south'", "pictures of another size"});
}

TEST(Check, TakesAScenarioForASite) {
  const Outcome outcome = run_voxwatch({"check", "scenario:demo"});
  EXPECT_EQ(outcome.err, "");
  EXPECT_TRUE(mentions(outcome.out, {"cameras, ready to track", "scenario:demo (simulation)"}));
}

TEST(Check, FindsNothingWrongWithTheRealSites) {
  SKIP_WITHOUT_TEST_DATA();
  for (const char* name : {"beam-walk", "flight1", "flight3", "flock", "swarm"}) {
    const Outcome outcome = run_voxwatch({"check", test_data() / name / "site.yaml"});
    EXPECT_EQ(outcome.status, 0) << name;
    EXPECT_EQ(outcome.err, "") << name;
    EXPECT_TRUE(mentions(outcome.out, {"cameras, ready to track"}));
  }
  EXPECT_TRUE(mentions(run_voxwatch({"check", test_data() / "flight3/unposed.yaml"}).out,
                       {"6 cameras, not ready to track"}));
}

TEST(Check, FindsASourceInAnotherCaseAndKnowsANameWhateverItsAccents) {
  EXPECT_TRUE(mentions(check(site_with("south.csv", "South.CSV")).out, {"ready to track"}));
  std::string twins = site_with("name: east", "name: s\u00FCd");
  twins.replace(twins.find("name: south"), 11, "name: su\u0308d");
  expect_refusal(check(twins), {"is also named"});
}

TEST(Check, WarnsOfAnEndpointThatARunWouldRefuse) {
  const std::string endpoint = "--set=network.endpoint=192.0.2.1:7460";
  expect_warning(check(kSite, {endpoint, "--set=network.serve=true"}),
                 {"would be refused", "network.certificate"});
  EXPECT_FALSE(mentions(check(kSite, {endpoint}).err, {"would be refused"}));
}

}  // namespace
}  // namespace voxwatch::testing
