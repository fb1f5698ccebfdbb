// `voxwatch listen` and a service, both as real processes.
#include <gtest/gtest.h>
#include <net/if.h>
#include <net/route.h>
#include <sched.h>
#include <sys/ioctl.h>

#include <algorithm>
#include <cstring>

#include "tests/support/eventually.h"
#include "tests/support/messages.h"
#include "tests/support/service.h"

namespace voxwatch::testing {
namespace {

bool says(const Program& program, const char* words) {
  return eventually([&] { return program.err_so_far().find(words) != std::string::npos; });
}

// A listener may come late, but from then on it has just what the engine wrote itself.
void expect_end_of(const std::string& whole, const std::string& heard) {
  const std::size_t header = whole.find('\n') + 1;
  ASSERT_GT(std::ranges::count(heard, '\n'), 30);
  EXPECT_EQ(heard.substr(0, header), whole.substr(0, header));
  EXPECT_TRUE(whole.ends_with(heard.substr(header)));
}

// For this thread and the programs that it starts: a network with nothing but a loopback, which takes
// multicast.
bool enter_own_network() {
  if (unshare(CLONE_NEWNET) != 0) return false;
  const LoopbackSocket control(SOCK_DGRAM);
  ifreq loopback{};
  std::strcpy(loopback.ifr_name, "lo");
  loopback.ifr_flags = IFF_UP | IFF_LOOPBACK | IFF_MULTICAST;
  const sockaddr_in groups{.sin_family = AF_INET, .sin_addr = {htonl(0xe0000000)}};
  const sockaddr_in mask{.sin_family = AF_INET, .sin_addr = {htonl(0xf0000000)}};
  rtentry route{};
  std::memcpy(&route.rt_dst, &groups, sizeof groups);
  std::memcpy(&route.rt_genmask, &mask, sizeof mask);
  route.rt_flags = RTF_UP;
  route.rt_dev = loopback.ifr_name;
  return ioctl(control.descriptor(), SIOCSIFFLAGS, &loopback) == 0 &&
         ioctl(control.descriptor(), SIOCADDRT, &route) == 0;
}

TEST(Listen, WritesTheEnginesOwnTableUntilItsRunEnds) {
  Service service;
  const std::string engines = service.make_certificates();
  Program listener("voxwatch", {"listen", service.address, "--out", service.folder / "heard.csv", "--set",
                                "network.certificate=" + service.way_in("watcher").certificate});
  ASSERT_TRUE(says(listener, "Waiting"));
  service.start({engines}, {"--duration=4"});
  ASSERT_EQ(service.wait().status, 0);
  ASSERT_TRUE(says(listener, "Wrote")) << listener.err_so_far();
  const Outcome outcome = listener.wait();
  EXPECT_EQ(outcome.status, 0);
  EXPECT_TRUE(mentions(outcome.err, {"0 steps missed"}));
  expect_end_of(service.folder.read("tracks.csv"), service.folder.read("heard.csv"));
}

TEST(Listen, NeverMixesTwoRunsInOneTable) {
  Service service;
  service.start();
  Program listener("voxwatch", {"listen", service.address, "--out", service.folder / "heard.csv"});
  ASSERT_TRUE(says(listener, "Hearing"));
  service.kill();
  service.start();
  ASSERT_TRUE(says(listener, "started again")) << listener.err_so_far();
  EXPECT_EQ(listener.wait().status, 1);
  EXPECT_TRUE(service.folder.read("heard.csv").starts_with("time,id,x,y,z"));
}

TEST(Listen, AnEngineThatIsNotHeardIsNoEmptyTable) {
  const Service never_started;
  const auto table = never_started.folder / "heard.csv";
  const Outcome outcome =
      run_voxwatch({"listen", never_started.address, "--out", table, "--duration", "0.2"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_TRUE(mentions(outcome.err, {"was not heard", "network.serve"}));
  EXPECT_FALSE(exists(table));
}

TEST(Listen, RefusesAWrongAddressAndSettingsThatAreTheEngines) {
  const Service never_started;
  const Outcome address = run_voxwatch({"listen", "127.0.0.1", "--out", "-"});
  EXPECT_EQ(address.status, 2);
  EXPECT_TRUE(mentions(address.err, {"HOST:PORT", "'127.0.0.1'"}));
  const Outcome knob =
      run_voxwatch({"listen", never_started.address, "--out", "-", "--set", "motion.binning=2"});
  EXPECT_EQ(knob.status, 2);
  EXPECT_TRUE(mentions(knob.err, {"motion.binning", "the engine's"}));
}

void listen_to_group() {
  Service service;
  const std::vector<std::string> group{"network.multicast.enabled=true", "network.insecure=true",
                                       "network.multicast.interface=lo", "network.serve=false"};
  std::array<std::optional<Program>, 3> listeners;
  for (std::size_t i = 0; i < listeners.size(); ++i) {
    std::vector<std::string> words{"listen", "--out", service.folder / std::format("heard{}.csv", i)};
    for (const std::string& set : group) words.push_back("--set=" + set);
    ASSERT_TRUE(says(listeners[i].emplace("voxwatch", words), "Waiting")) << listeners[i]->err_so_far();
  }
  service.start(group, {"--duration=4"});
  ASSERT_EQ(service.wait().status, 0);
  for (std::size_t i = 0; i < listeners.size(); ++i) {
    ASSERT_TRUE(says(*listeners[i], "Wrote")) << listeners[i]->err_so_far();
    EXPECT_EQ(listeners[i]->wait().status, 0);
    expect_end_of(service.folder.read("tracks.csv"), service.folder.read(std::format("heard{}.csv", i)));
  }
}

TEST(Listen, MulticastFansTheTracksOutToEveryListener) {
  bool is_apart = false;
  std::thread([&] {
    is_apart = enter_own_network();
    if (is_apart) listen_to_group();
  }).join();
  if (!is_apart) GTEST_SKIP() << "this user cannot make a network namespace";
}

}  // namespace
}  // namespace voxwatch::testing
