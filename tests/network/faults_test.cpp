// Live runs in which node b, whose clock is wrong, stands at the far end of a cable.
#include <gtest/gtest.h>

#include <map>

#include "core/files/table_reader.h"
#include "core/scoring/path_table.h"
#include "core/scoring/score.h"
#include "tests/support/eventually.h"
#include "tests/support/machines/cable.h"
#include "tests/support/machines/fleet.h"
#include "tests/support/messages.h"

namespace voxwatch::testing {
namespace {

using Clock = std::chrono::steady_clock;

class FarNode : public ::testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    if (!cable_.laid()) GTEST_SKIP() << "this user may not make network namespaces";
  }

  void begin(int seconds) {
    fleet_ = std::make_unique<Fleet>(simulated_files(files_ / "made", "detections", seconds), GetParam(),
                                     std::string(Cable::kNearAddress) + ":7460");
    cable_.at(Cable::kFar, [&] { fleet_->start_node("b"); });
    cable_.at(Cable::kNear, [&] {
      fleet_->start_node("a");
      fleet_->start_node("c");
      engine_ = &fleet_->start_engine({"--live", "--set", "pipeline.frame_dropping.enabled=false"});
    });
    ASSERT_TRUE(eventually([&] { return engine_->err_so_far().find("Back end") != std::string::npos; }))
        << engine_->err_so_far();
    began_ = Clock::now();
  }

  // Gives the site time at which it woke.
  double wait_until(int site_time_s) const {
    std::this_thread::sleep_until(began_ + std::chrono::seconds(site_time_s));
    return std::chrono::duration<double>(Clock::now() - began_).count();
  }

  // No flyer may have lost its track. Gives what the engine said.
  std::string finish() {
    const Outcome outcome = engine_->wait();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    const Score score = score_tracks(read_paths(fleet_->folder() / "tracks.csv"),
                                     read_paths(files_ / "made/truth.csv"), {.gate_m = 1, .from_s = 1});
    EXPECT_GT(score.recall, 0.98) << outcome.err;
    EXPECT_EQ(score.id_switches, 0);
    return outcome.err;
  }

  // The first site time after that one at which more than the near nodes' four cameras see a flyer.
  double far_node_seen_after(double after_s) const {
    TableReader rows(fleet_->folder() / "tracks.csv", {"time", "cameras"});
    while (rows.next_row()) {
      const double time_s = rows.real(rows.column("time"));
      if (time_s > after_s && rows.whole(rows.column("cameras")) > 4) return time_s;
    }
    return INFINITY;
  }

  void expect_back(double gone_s, double mended_s) {
    EXPECT_TRUE(mentions(finish(), {"node 'b' does not answer"}));
    EXPECT_LT(far_node_seen_after(0), gone_s);
    const double back_s = far_node_seen_after(gone_s + 1);
    EXPECT_GT(back_s, mended_s - 1);
    EXPECT_LT(back_s, mended_s + 5);
    std::cout << "Back after " << back_s - mended_s << " s\n";
  }

  Cable cable_;
  ScratchFolder files_;
  std::unique_ptr<Fleet> fleet_;
  Program* engine_ = nullptr;
  Clock::time_point began_;
};

TEST_P(FarNode, IsKilledAndComesBackWhileTheTracksGoOn) {
  ASSERT_NO_FATAL_FAILURE(begin(11));
  const double gone_s = wait_until(2);
  fleet_->kill_node("b");
  const double started_s = wait_until(5);
  cable_.at(Cable::kFar, [&] { fleet_->start_node("b"); });
  expect_back(gone_s, started_s);
}

TEST_P(FarNode, IsCutOffForTenSecondsAndComesBackWhileTheTracksGoOn) {
  ASSERT_NO_FATAL_FAILURE(begin(18));
  const double gone_s = wait_until(2);
  cable_.lose(1);
  const double mended_s = wait_until(12);
  cable_.lose(0);
  expect_back(gone_s, mended_s);
}

TEST_P(FarNode, LosesOnePacketInTwentyAndStillCounts) {
  cable_.lose(0.05);
  ASSERT_NO_FATAL_FAILURE(begin(6));
  finish();
  EXPECT_GT(cable_.packets_lost(), 10);
  EXPECT_LT(far_node_seen_after(4), 6);
}

INSTANTIATE_TEST_SUITE_P(Over, FarNode, ::testing::Values("tls", "udp", "quic"),
                         [](const auto& named) { return std::string(named.param); });

}  // namespace
}  // namespace voxwatch::testing
