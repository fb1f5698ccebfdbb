// An engine and three nodes, as processes, on files.
#include <gtest/gtest.h>

#include <csignal>
#include <utility>

#include "core/site/scaled_camera.h"
#include "core/site/site_file.h"
#include "tests/support/eventually.h"
#include "tests/support/free_port.h"
#include "tests/support/machines/cable.h"
#include "tests/support/machines/fleet.h"
#include "tests/support/messages.h"
#include "tests/support/test_data.h"

namespace voxwatch::testing {
namespace {

std::string tracks_of_one_process(const std::filesystem::path& site, const Arguments& more = {}) {
  Arguments words{"track", site, "--out", "-", "--backend", "cpu"};
  words.insert(words.end(), more.begin(), more.end());
  const Outcome alone = run_voxwatch(words);
  EXPECT_GT(std::ranges::count(alone.out, '\n'), 100) << alone.err;
  return alone.out;
}

bool has_said(const Program& program, const std::string& words) {
  return eventually([&] { return program.err_so_far().find(words) != std::string::npos; });
}

class RealFootage : public ::testing::TestWithParam<const char*> {};

TEST_P(RealFootage, GivesTheTracksOfOneProcessOverEachTransport) {
  SKIP_WITHOUT_TEST_DATA();
  const std::filesystem::path site = test_data() / GetParam() / "site.yaml";
  const std::string expected = tracks_of_one_process(site);
  for (const std::string transport : {"shared_memory", "tcp", "udp", "tls", "quic"}) {
    Fleet fleet(site, transport);
    fleet.start_nodes();
    const Outcome engine = fleet.start_engine().wait();
    ASSERT_EQ(engine.status, 0) << engine.err;
    EXPECT_TRUE(mentions(engine.err, {"'b' is connected, over " + transport.substr(0, transport.find('_'))}));
    EXPECT_TRUE(fleet.folder().read("tracks.csv") == expected) << transport;
    for (const char* name : {"a", "b", "c"}) EXPECT_EQ(fleet.node(name).wait().status, 0) << transport;
  }
}

INSTANTIATE_TEST_SUITE_P(Nodes, RealFootage, ::testing::Values("flock", "swarm"),
                         [](const auto& named) { return std::string(named.param); });

class SimulatedFootage : public ::testing::Test {
 protected:
  ScratchFolder files_;
  std::filesystem::path site_ = simulated_files(files_ / "made", "video", 2);
  Fleet fleet_{site_, "tcp"};
};

// The faint search steers every frame's motion by the tracks, and the nodes were never given the preset.
TEST_F(SimulatedFootage, TheEngineWaitsForItsNodesGivesThemItsSettingsAndReadsItsOwnCameras) {
  fleet_.site().cameras[0].node.clear();
  fleet_.save();
  const Arguments tuning{"--preset", "faint", "--set", "motion.learning_rate=0.05"};
  Arguments recorded = tuning;
  recorded.insert(recorded.end(), {"--record", files_ / "recording"});
  Program& engine = fleet_.start_engine(recorded);
  ASSERT_TRUE(has_said(engine, "Waiting for nodes 'b', 'c' and 'a'"));
  fleet_.start_nodes();
  const Outcome outcome = engine.wait();
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string expected = tracks_of_one_process(site_, tuning);
  EXPECT_TRUE(fleet_.folder().read("tracks.csv") == expected);
  EXPECT_TRUE(run_voxwatch({"replay", files_ / "recording", "--out", "-"}).out == expected);
}

TEST_F(SimulatedFootage, AScaledCopyAtANodeIsTrackedAsItIsHere) {
  Site whole = read_site(site_);
  for (Site* site : {&whole, &fleet_.site()}) {
    site->cameras[1] = scaled_to(site->cameras[1], {160, 90});
    site->cameras[1].masks = {{{0, 0}, {80, 0}, {80, 45}, {0, 45}}};
    site->cameras[2] = scaled_to(site->cameras[2], {1280, 720});
  }
  write_site(whole, files_ / "scaled.yaml");
  fleet_.save();
  fleet_.start_nodes();
  const Outcome engine = fleet_.start_engine().wait();
  ASSERT_EQ(engine.status, 0) << engine.err;
  EXPECT_TRUE(
      mentions(engine.err, {"camera 'cam2': its pictures are 320 x 180", "[160, 90]", "[1280, 720]"}));
  EXPECT_TRUE(mentions(engine.err, {"voxwatch: notice: "}));
  EXPECT_TRUE(fleet_.folder().read("tracks.csv") == tracks_of_one_process(files_ / "scaled.yaml"));
}

TEST(Files, LossOnPlainUdpCostsNoFrame) {
  Cable cable;
  if (!cable.laid()) GTEST_SKIP() << "this user may not make network namespaces";
  const ScratchFolder files;
  const std::filesystem::path site = simulated_files(files / "made", "detections", 2);
  Fleet fleet(site, "udp", std::string(Cable::kNearAddress) + ":7460");
  cable.lose(0.05);
  cable.at(Cable::kFar, [&] { fleet.start_nodes(); });
  cable.at(Cable::kNear, [&] { EXPECT_EQ(fleet.start_engine().wait().status, 0); });
  EXPECT_GT(cable.packets_lost(), 5);
  EXPECT_TRUE(fleet.folder().read("tracks.csv") == tracks_of_one_process(site));
}

// Tables have no background to learn again, so nothing is lost at all.
TEST(Files, ANodeThatIsRestartedGoesOnWhereItWas) {
  const ScratchFolder files;
  const std::filesystem::path site = simulated_files(files / "made", "detections", 100);
  Fleet fleet(site, "tcp");
  fleet.start_nodes();
  Program& engine = fleet.start_engine();
  ASSERT_TRUE(has_said(engine, "Back end"));
  fleet.kill_node("c");
  ASSERT_TRUE(has_said(engine, "node 'c' does not answer; it is awaited"));
  fleet.start_node("c");
  EXPECT_EQ(engine.wait().status, 0);
  EXPECT_TRUE(fleet.folder().read("tracks.csv") == tracks_of_one_process(site));
}

TEST_F(SimulatedFootage, AFileThatANodeLacksIsToldAtTheEngine) {
  fleet_.site().cameras[2].source = files_ / "missing.mp4";
  fleet_.save();
  fleet_.start_node("c");
  const Outcome outcome = fleet_.start_engine().wait();
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(mentions(outcome.err, {"node 'c'", "missing.mp4"}));
  EXPECT_FALSE(exists(fleet_.folder() / "tracks.csv"));
}

TEST_F(SimulatedFootage, ANodeThatHasACameraInPlaceOfTheEnginesFileIsRefused) {
  const std::string file =
      std::exchange(fleet_.site().cameras[0].source, "rtsp://" + free_endpoint() + "/main");
  fleet_.save();
  fleet_.start_node("a");
  ASSERT_TRUE(has_said(fleet_.node("a"), "Waiting for the engine"));
  fleet_.site().cameras[0].source = file;
  fleet_.save();
  EXPECT_TRUE(mentions(fleet_.start_engine().wait().err, {"node 'a'", "a live source for camera 'cam1'"}));
}

TEST(Files, NodesStayForTheNextLiveRunIfOneIsStoppedAndAShortFileIsNoLostCamera) {
  const ScratchFolder files;
  Fleet fleet(simulated_files(files / "made", "detections", 6), "tcp");
  fleet.site().cameras[0].source =
      read_site(simulated_files(files / "short", "detections", 1)).cameras[0].source;
  fleet.save();
  fleet.start_nodes();
  Program& stopped = fleet.start_engine({"--live"});
  ASSERT_TRUE(has_said(stopped, "Back end"));
  stopped.signal(SIGINT);
  stopped.wait();
  const Outcome whole = fleet.start_engine({"--live"}).wait();
  EXPECT_EQ(whole.status, 0);
  EXPECT_FALSE(mentions(whole.err, {"'cam1' is lost"})) << whole.err;
  EXPECT_TRUE(mentions(fleet.node("a").wait().err, {"The run was stopped", "The run is over"}));
}

TEST_F(SimulatedFootage, WaitingEndsOnASignalAndAWrongNameIsRefused) {
  fleet_.start_node("a");
  ASSERT_TRUE(has_said(fleet_.node("a"), "Waiting for the engine"));
  fleet_.node("a").signal(SIGTERM);
  EXPECT_EQ(fleet_.node("a").wait().status, 0);
  Program& engine = fleet_.start_engine();
  ASSERT_TRUE(has_said(engine, "Waiting for"));
  engine.signal(SIGINT);
  EXPECT_TRUE(mentions(engine.wait().err, {"stopped while waiting"}));

  const Outcome unknown = run_voxwatch({"node", fleet_.folder() / "site.yaml", "--name", "d"});
  EXPECT_EQ(unknown.status, 2);
  EXPECT_TRUE(mentions(unknown.err, {"'d'", "'a', 'b' and 'c'"}));
}

}  // namespace
}  // namespace voxwatch::testing
