// Grabbers as real processes on loopback.
#include <algorithm>
#include <csignal>
#include <format>
#include <fstream>
#include <set>
#include <sstream>

#include "core/capture/live_source.h"
#include "core/engine/network_status.h"
#include "core/raw/raw_link.h"
#include "core/site/scaled_camera.h"
#include "core/site/site_file.h"
#include "tests/core/raw/rig.h"
#include "tests/support/cameras/mjpeg_server.h"
#include "tests/support/messages.h"
#include "tests/support/program.h"
#include "tests/support/test_data.h"

namespace voxwatch::testing {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr const char* kScenario = R"(version: 1
scenario:
  seed: 1
  duration_s: 2
  volume: {min: [-40, -40, 20], max: [40, 40, 60]}
  ring: {stations: 4, radius_m: 100, height_m: 2, aim: [0, 0, 40], size: [320, 240], field_of_view_deg: 65}
  flyers: {count: 4, region: {min: [-25, -25, 30], max: [25, 25, 50]}, sigma_px: 1.3, contrast: 90}
)";

// The hosts at which this process listens, as the kernel writes them.
std::set<std::string> listening_hosts() {
  std::set<std::string> sockets, hosts;
  std::error_code closed;
  for (const auto& file : fs::directory_iterator("/proc/self/fd"))
    sockets.insert(fs::read_symlink(file, closed));
  for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
    std::ifstream rows(table);
    for (std::string row; std::getline(rows, row);) {
      std::istringstream in(row);
      const Words cells{std::istream_iterator<std::string>(in), {}};
      if (cells.at(3) == "0A" && sockets.contains("socket:[" + cells.at(9) + "]"))
        hosts.insert(cells[1].substr(0, cells[1].find(':')));
    }
  }
  return hosts;
}

class Grabbers : public OverEachTransport {
 protected:
  Grabbers() {
    settings_.network.insecure = true;
    settings_.network.raw.nodes = "[east, west]";
    settings_.network.raw.port = free_port();
  }

  // The first camera stays with the engine, and two grabbers share the rest.
  void share_out(const fs::path& site_file) {
    whole_ = site_file;
    Site site = read_site(site_file);
    for (std::size_t i = 1; i < site.cameras.size(); ++i) site.cameras[i].node = i % 2 == 0 ? "east" : "west";
    write_site(site, folder_ / "shared.yaml");
  }

  void simulate() {
    const Outcome made =
        run_voxwatch({"simulate", folder_.write("scene.yaml", kScenario), "--out", folder_ / "scene"});
    ASSERT_EQ(made.status, 0) << made.err;
    share_out(folder_ / "scene/site.yaml");
  }

  std::unique_ptr<Program> start(const std::string& command, const Words& more) const {
    Words words{command, folder_ / "shared.yaml"};
    for (const std::string& setting : {std::format("network.insecure={}", settings_.network.insecure),
                                       "network.raw.nodes=" + settings_.network.raw.nodes,
                                       std::format("network.raw.port={}", settings_.network.raw.port),
                                       std::format("network.endpoint=127.0.0.1:{}", endpoint_port_)})
      words.insert(words.end(), {"--set", setting});
    words.insert(words.end(), more.begin(), more.end());
    return std::make_unique<Program>("voxwatch", words);
  }
  std::unique_ptr<Program> grabber(const std::string& name) const { return start("node", {"--name", name}); }
  std::unique_ptr<Program> engine(Words more = {}) const {
    more.insert(more.end(), {"--out", folder_ / "shared.csv", "--backend", "cpu"});
    return start("track", more);
  }

  static bool tells(const Program& program, const std::string& words) {
    return eventually([&] { return program.err_so_far().find(words) != std::string::npos; });
  }

  void expect_tracks_of_one_process(Program& running) const {
    const Outcome shared = running.wait();
    ASSERT_EQ(shared.status, 0) << shared.err;
    EXPECT_TRUE(mentions(shared.err, {"'west'", "over " + transport()}));
    ASSERT_EQ(run_voxwatch({"track", whole_, "--out", folder_ / "whole.csv", "--backend", "cpu"}).status, 0);
    EXPECT_GT(std::ranges::count(folder_.read("whole.csv"), '\n'), 50);
    EXPECT_TRUE(folder_.read("shared.csv") == folder_.read("whole.csv"));
  }

  void expect_same_on(const fs::path& site_file) {
    share_out(site_file);
    const auto east = grabber("east"), west = grabber("west");
    expect_tracks_of_one_process(*engine());
    for (Program* one : {east.get(), west.get()}) {
      const Outcome outcome = one->wait();
      EXPECT_EQ(outcome.status, 0) << outcome.err;
    }
  }

  ScratchFolder folder_;
  fs::path whole_;
  Settings settings_;
  int endpoint_port_ = free_port();
};

INSTANTIATE_TEST_SUITE_P(Each, Grabbers, ::testing::Bool(), transport_name);

TEST_P(Grabbers, GiveTheTracksOfOneProcessOnTheFlock) {
  SKIP_WITHOUT_TEST_DATA();
  expect_same_on(test_data() / "flock/site.yaml");
}

TEST_P(Grabbers, GiveTheTracksOfOneProcessOnTheSwarm) {
  SKIP_WITHOUT_TEST_DATA();
  expect_same_on(test_data() / "swarm/site.yaml");
}

TEST_P(Grabbers, GiveTheTracksOfOneProcessOnAScaledCopy) {
  simulate();
  Site site = read_site(whole_);
  site.cameras[1] = scaled_to(site.cameras[1], {1280, 960});
  write_site(site, folder_ / "scaled.yaml");
  expect_same_on(folder_ / "scaled.yaml");
}

TEST_P(Grabbers, OneThatIsKilledAndReturnsCostsNoFrameOfAFile) {
  simulate();
  const auto running = engine();
  auto west = grabber("west");
  const auto restart_west = [&] {
    west.reset();
    west = grabber("west");
  };
  ASSERT_TRUE(tells(*west, "goes to the engine"));
  restart_west();
  const auto east = grabber("east");
  ASSERT_TRUE(tells(*running, "Back end"));
  restart_west();
  expect_tracks_of_one_process(*running);
}

TEST_P(Grabbers, PlayFilesAtTheirOwnPace) {
  simulate();
  const auto east = grabber("east"), west = grabber("west");
  const Outcome outcome = engine({"--live", "--set", "pipeline.deadline_ms=2000"})->wait();
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_GT(std::ranges::count(folder_.read("shared.csv"), '\n'), 20) << outcome.err;
}

TEST_P(Grabbers, NeitherEndStartsUnlessTheNetworkIsCalledInsecure) {
  simulate();
  settings_.network.insecure = false;
  for (const Outcome& outcome : {engine()->wait(), grabber("east")->wait()}) {
    EXPECT_EQ(outcome.status, 2);
    EXPECT_TRUE(mentions(outcome.err, {"UCX", "network.insecure"}));
  }
}

TEST_P(Grabbers, ACameraComesBackAfterItsGrabberIsKilledAndAfterTheEngineRestarts) {
  constexpr PictureSize kSize{320, 240};
  MjpegServer server;
  server.show(counting_clip(ClipCodec::kJpeg, kSize));
  server.start();
  simulate();
  const auto site = std::make_shared<Site>(read_site(whole_));
  site->cameras[1].source = server.address();
  site->cameras[1].node = "west";
  write_site(*site, folder_ / "shared.yaml");
  settings_.network.raw.nodes = "[west]";
  std::shared_ptr<NodeLink> link;
  std::unique_ptr<FrameSource> source;
  PicturePool pool({kSize}, 3);
  const auto start_engine = [&] {
    if (link) link->end();
    link = make_raw_link(site, settings_);
    source = std::move(link->open(true, {}).at(1));
  };
  const auto gives_frames = [&] {
    std::set<int> seen;
    return eventually([&] {
      const auto origin = dynamic_cast<LiveSource&>(*source).origin();
      const std::optional<Frame> frame = source->next(&pool);
      const std::chrono::duration<double> now = std::chrono::steady_clock::now() - origin;
      if (frame && std::abs(frame->source_time_s - now.count()) < 1)
        seen.insert(number_in_counting_clip(frame->picture));
      return seen.size() >= 5 && source->link().trouble.empty();
    });
  };
  auto west = grabber("west");
  start_engine();
  ASSERT_TRUE(gives_frames()) << west->err_so_far();
  EXPECT_EQ(link->status()->nodes.at(0).transport, transport());
  EXPECT_EQ(listening_hosts(), std::set<std::string>{"0100007F"});
  EXPECT_EQ(std::signal(SIGHUP, SIG_DFL), SIG_DFL);

  west.reset();
  ASSERT_TRUE(eventually([&] { return link->status()->nodes.at(0).state == NodeState::kLost; }));
  EXPECT_TRUE(mentions(source->link().trouble, {"grabber 'west' is lost"}));
  west = grabber("west");
  ASSERT_TRUE(gives_frames());

  west->signal(SIGSTOP);  // as silent as a cut link
  ASSERT_TRUE(eventually([&] { return !source->link().trouble.empty(); }));
  west->signal(SIGCONT);
  ASSERT_TRUE(gives_frames());

  start_engine();
  ASSERT_TRUE(gives_frames());
  west->signal(SIGTERM);
  const Outcome outcome = west->wait();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_FALSE(mentions(outcome.err, {"s3cr3t"}));
}

}  // namespace
}  // namespace voxwatch::testing
