#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/support/program.h"

namespace voxwatch::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

// One target at four instants. Track a follows it 0.3 m off, then b 0.6 m off; c is elsewhere.
class ScoreCommand : public ::testing::Test {
 protected:
  Outcome score(std::vector<std::string> options) const {
    const auto truth =
        folder_.write("truth.csv", "time,id,x,y,z\n0,0,0,0,9\n1,0,1,0,9\n2,0,2,0,9\n3,0,3,0,9\n");
    const auto tracks = folder_.write(
        "tracks.csv", "time,id,x,y,z\n1,a,1,0.3,9\n2,a,2,0.3,9\n3,b,3,0,9.6\n0,c,50,0,9\n1,c,50,0,9\n");
    options.insert(options.begin(), {"score", tracks, truth});
    return run_voxwatch(options);
  }

  ScratchFolder folder_;
};

TEST_F(ScoreCommand, PrintsEachFigureAsJson) {
  EXPECT_EQ(
      nlohmann::json::parse(score({"--gate", "1", "--json"}).out),
      nlohmann::json::parse(R"({"recall": 0.75, "false_share": 0.4, "mean_error_m": 0.4, "id_switches": 1,
                                      "tracks": 3, "false_tracks": 1})"));
}

TEST_F(ScoreCommand, PrintsATableWithUnits) {
  EXPECT_THAT(score({"--gate", "0.5"}).out,
              AllOf(HasSubstr("Recall             0.5000"), HasSubstr("0.3000 m")));
}

TEST_F(ScoreCommand, GivesANullErrorWhereNothingMatches) {
  EXPECT_TRUE(nlohmann::json::parse(score({"--gate", "0.1", "--json"}).out).at("mean_error_m").is_null());
}

TEST_F(ScoreCommand, ScoresOnlyTheSpanThatIsAskedFor) {
  const auto result =
      nlohmann::json::parse(score({"--gate", "1", "--from", "1.5", "--until", "2", "--json"}).out);
  EXPECT_EQ(result.at("recall"), 1);
  EXPECT_EQ(result.at("tracks"), 1);
}

TEST_F(ScoreCommand, TakesTheTruthFromABuiltInScenario) {
  ASSERT_EQ(run_voxwatch({"simulate", "scenario:demo", "--footage", "none", "--duration", "6", "--out",
                          folder_ / "demo"})
                .status,
            0);
  const auto result = nlohmann::json::parse(
      run_voxwatch({"score", folder_ / "demo/truth.csv", "scenario:demo", "--gate", "0.001", "--json"}).out);
  EXPECT_EQ(result.at("recall"), 0.1);  // 6 of its 60 s
  EXPECT_EQ(result.at("false_share"), 0);
}

TEST_F(ScoreCommand, NamesTheSlipInABrokenScenario) {
  const Outcome outcome = run_voxwatch({"score", folder_.write("tracks.csv", "time,id,x,y,z\n"),
                                        folder_.write("scene.yaml", "scenario: [\n"), "--gate", "1"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_THAT(outcome.err, HasSubstr("not valid YAML"));
}

TEST_F(ScoreCommand, RefusesAMissingGateAndAnEmptySpan) {
  const std::vector<std::pair<std::vector<std::string>, std::string>> mistakes{
      {{}, "--gate is required"},
      {{"--gate", "0"}, "--gate"},
      {{"--gate", "1", "--from", "2", "--until", "1"}, "--from must not be later"},
      {{"--gate", "1", "--from", "9"}, "truth.csv: holds no time"}};
  for (const auto& [options, message] : mistakes) {
    const Outcome outcome = score(options);
    EXPECT_EQ(outcome.status, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

}  // namespace
}  // namespace voxwatch::testing
