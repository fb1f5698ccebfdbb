#include "core/scoring/score.h"

#include <gtest/gtest.h>

namespace voxwatch {
namespace {

// Ten points a second, flying along x at 10 m/s in the lane at `y`.
Path lane(double y, int first_tenth = 0, int last_tenth = 9) {
  Path path;
  for (int i = first_tenth; i <= last_tenth; ++i) path.push_back({i / 10.0, {1.0 * i, y, 5}});
  return path;
}

Path joined(Path first, const Path& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Score score(const std::vector<Path>& tracks, const std::vector<Path>& truth, const ScoreRules& rules = {}) {
  return score_tracks(tracks, truth, rules);
}

TEST(Score, AveragesTheErrorOverAllMatches) {
  const Score result = score({lane(0.3), lane(10.1)}, {lane(10), lane(0)});
  EXPECT_EQ(result.recall, 1);
  EXPECT_EQ(result.false_share, 0);
  EXPECT_NEAR(result.mean_error_m.value(), 0.2, 1e-12);
  EXPECT_EQ(result.id_switches, 0);
  EXPECT_EQ(result.tracks, 2);
  EXPECT_EQ(result.false_tracks, 0);
}

TEST(Score, CountsMissesAgainstRecallAndStraysAsFalse) {
  const Score result = score({lane(0, 0, 5), lane(1.01, 6, 7)}, {lane(0)});
  EXPECT_DOUBLE_EQ(result.recall, 0.6);
  EXPECT_DOUBLE_EQ(result.false_share, 0.25);
  EXPECT_EQ(result.false_tracks, 1);
}

TEST(Score, MatchesATargetWithOneTrackOnly) {
  const Score result = score({lane(0.5), lane(0.1)}, {lane(0)});
  EXPECT_DOUBLE_EQ(result.false_share, 0.5);
  EXPECT_NEAR(result.mean_error_m.value(), 0.1, 1e-12);
}

TEST(Score, PrefersMoreMatchesToNearerOnes) {
  const Score result = score({lane(0.1), lane(-0.9)}, {lane(0), lane(1)});
  EXPECT_EQ(result.recall, 1);
  EXPECT_NEAR(result.mean_error_m.value(), 0.9, 1e-12);
}

TEST(Score, KeepsAPairWhenANearerTrackAppears) {
  const Score result = score({lane(0.8), lane(0, 5, 9)}, {lane(0)});
  EXPECT_EQ(result.id_switches, 0);
  EXPECT_NEAR(result.mean_error_m.value(), 0.8, 1e-12);
}

TEST(Score, CountsTwoSwitchesWhenTracksSwapTargets) {
  const Score result = score({joined(lane(0, 0, 4), lane(10, 5, 9)), joined(lane(10, 0, 4), lane(0, 5, 9))},
                             {lane(0), lane(10)});
  EXPECT_EQ(result.recall, 1);
  EXPECT_EQ(result.id_switches, 2);
}

TEST(Score, CountsASwitchWhenANewTrackTakesOverAfterAGap) {
  EXPECT_EQ(score({lane(0, 0, 2), lane(0, 7, 9)}, {lane(0)}).id_switches, 1);
}

TEST(Score, CallsATrackFalseWhenUnderHalfOfItMatches) {
  EXPECT_EQ(score({joined(lane(0, 0, 4), lane(9, 5, 9))}, {lane(0)}).false_tracks, 0);
  EXPECT_EQ(score({joined(lane(0, 0, 3), lane(9, 4, 9))}, {lane(0)}).false_tracks, 1);
  EXPECT_EQ(score({lane(0, 20, 29)}, {lane(0)}).false_tracks, 1);
}

TEST(Score, InterpolatesAcrossShortGapsOnly) {
  const Path track{{0.05, {0.5, 0, 5}}, {0.25, {2.5, 0, 5}}, {0.8, {8, 0, 5}}};
  const Score result = score({track}, {lane(0)});
  EXPECT_DOUBLE_EQ(result.recall, 0.3);  // at 0.1, 0.2 and 0.8 s
  EXPECT_NEAR(result.mean_error_m.value(), 0, 1e-12);
}

TEST(Score, TakesARoundedTimeForTheSameInstant) {
  EXPECT_EQ(score({{{0.3333, {1, 2, 3}}}}, {{{1.0 / 3, {1, 2, 3}}}}).recall, 1);
}

TEST(Score, LeavesOutWhatLiesOutsideTheSpan) {
  const Score result = score({lane(0, 3, 6), lane(50, 0, 2)}, {lane(0)}, {.from_s = 0.3, .until_s = 0.7});
  EXPECT_EQ(result.instants, 5);
  EXPECT_DOUBLE_EQ(result.recall, 0.8);
  EXPECT_EQ(result.tracks, 1);
  EXPECT_EQ(result.false_tracks, 0);
}

TEST(Score, HasNoErrorWithoutAMatch) {
  const Score silent = score({}, {lane(0)});
  EXPECT_EQ(silent.recall, 0);
  EXPECT_EQ(silent.false_share, 0);
  EXPECT_FALSE(silent.mean_error_m);
  const Score empty_sky = score({lane(0)}, {});
  EXPECT_EQ(empty_sky.false_share, 1);
  EXPECT_EQ(empty_sky.false_tracks, 1);
}

}  // namespace
}  // namespace voxwatch
