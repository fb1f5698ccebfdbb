#include "core/network/session.h"

#include <gtest/gtest.h>

#include <fstream>
#include <list>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

#include "core/network/certificates.h"
#include "core/network/envelope.h"
#include "core/network/keys.h"
#include "core/network/zenoh_config.h"
#include "core/network/zenoh_peer.h"
#include "tests/support/eventually.h"
#include "tests/support/free_port.h"
#include "tests/support/messages.h"
#include "tests/support/scratch_folder.h"

namespace voxwatch::testing {
namespace {

namespace fs = std::filesystem;

const std::string kSteps = std::string(kShowKey) + "/steps";
const std::string kLook = std::string(kLookKey) + "/a", kChange = std::string(kChangeKey) + "/a";

// It says its name on some keys, and counts whom it hears on others.
class Party {
 public:
  Party(std::shared_ptr<Session> session, std::string name, const std::vector<std::string>& says,
        const std::vector<std::string>& hears)
      : session_(std::move(session)), name_(std::move(name)) {
    for (const std::string& key : says) outboxes_.push_back(session_->outbox(key, Urgency::kMotionAndTracks));
    for (const std::string& key : hears) {
      subscriptions_.push_back(session_->subscribe(key, {[this](std::string_view on, const Message& message) {
                                                     const std::scoped_lock lock(mutex_);
                                                     ++heard_[message.body + " on " + std::string(on)];
                                                   }}));
    }
  }

  void speak() const {
    for (const auto& outbox : outboxes_) outbox->send({0, name_});
  }
  // Those that it has heard at least so often.
  std::vector<std::string> heard(int times = 1) const {
    const std::scoped_lock lock(mutex_);
    std::vector<std::string> all;
    for (const auto& [what, count] : heard_) {
      if (count >= times) all.push_back(what);
    }
    return all;
  }
  const Session& session() const { return *session_; }

 private:
  std::shared_ptr<Session> session_;
  std::string name_;
  mutable std::mutex mutex_;
  std::map<std::string, int> heard_;
  std::vector<std::unique_ptr<Outbox>> outboxes_;
  std::vector<std::unique_ptr<Subscription>> subscriptions_;
};

class Sessions : public ::testing::Test {
 protected:
  Sessions() { make_certificates(folder_ / "site", {"north", "süd/*"}, 1); }

  NetworkSettings as(const std::string& name, const std::string& site = "site") const {
    NetworkSettings settings = settings_;
    settings.certificate = folder_ / site / (name + ".pem");
    return settings;
  }

  // The transport over which a node and an engine come to hear each other. Zenoh sets shared memory up
  // while the first messages go over the link, so where both ends ask for it, that is waited for.
  static std::string link_between(const NetworkSettings& at_engine, const NetworkSettings& at_node) {
    const bool shares =
        at_engine.transport == Transport::kSharedMemory && at_node.transport == at_engine.transport;
    const Party node(connect_to_engine(at_node), "north", {key_from_node("north")}, {key_to_node("north")});
    const Party engine(listen_as_engine(at_engine, {"north"}), "engine", {key_to_node("north")},
                       {key_from_node("north")});
    const bool linked = eventually([&] {
      node.speak();
      engine.speak();
      return !node.heard(5).empty() && !engine.heard(5).empty() &&
             (!shares || node.session().transport().starts_with("shared"));
    });
    return linked ? node.session().transport() : "none";
  }

  void hold_strangers_out();

  ScratchFolder folder_;
  NetworkSettings settings_{.endpoint = free_endpoint(), .fallback = Fallback::kNone};
};

TEST_F(Sessions, EachTransportCarriesMessagesAndIsNamed) {
  EXPECT_EQ(link_between(settings_, settings_), "tcp");
  EXPECT_EQ(link_between(as("engine"), as("node-north")), "tls");
  settings_.transport = Transport::kUdp;
  EXPECT_EQ(link_between(settings_, settings_), "udp");
  settings_.endpoint = free_endpoint();
  EXPECT_EQ(link_between(as("engine"), as("node-north")), "quic");
  settings_.transport = Transport::kSharedMemory;
  EXPECT_EQ(link_between(settings_, settings_), "shared memory and tcp");
}

TEST_F(Sessions, TheFallbackCarriesThemWhereTheTransportDoesNotReach) {
  NetworkSettings node = settings_;
  node.fallback = Fallback::kTcp;
  for (const Transport transport : {Transport::kUdp, Transport::kSharedMemory}) {
    node.transport = transport;
    EXPECT_EQ(link_between(settings_, node), "tcp");
  }
}

TEST_F(Sessions, AnAddressBeyondLoopbackNeedsACertificateOrTheWordInsecure) {
  for (const char* endpoint : {"0.0.0.0:7460", "192.0.2.1:7460", "[::]:7460", "127.engine.invalid:7460"}) {
    settings_.endpoint = endpoint;
    EXPECT_TRUE(mentions(refusal_of([&] { config_to_listen(settings_, {}); }),
                         {endpoint, "network.certificate", "network.insecure"}));
    EXPECT_TRUE(mentions(refusal_of([&] { configs_to_connect(settings_); }), {"network.insecure"}));
    EXPECT_EQ(config_to_listen(as("engine"), {}).protocol, "tls");
    EXPECT_EQ(config_to_listen({.endpoint = endpoint, .insecure = true}, {}).protocol, "tcp");
  }
  EXPECT_TRUE(mentions(refusal_of([&] { config_for_multicast(as("engine")); }), {"network.insecure"}));
}

// The local addresses of this process's sockets, as the kernel lists them.
std::vector<std::string> own_addresses() {
  std::set<std::string> sockets;
  std::error_code gone;
  for (const auto& entry : fs::directory_iterator("/proc/self/fd"))
    sockets.insert(fs::read_symlink(entry, gone));
  std::vector<std::string> addresses;
  for (const char* table : {"tcp", "udp", "tcp6", "udp6"}) {
    std::ifstream lines(fs::path("/proc/self/net") / table);
    for (std::string line; std::getline(lines, line);) {
      std::istringstream stream(line);
      const std::vector<std::string> words{std::istream_iterator<std::string>(stream), {}};
      if (sockets.contains("socket:[" + words.at(9) + "]"))
        addresses.push_back(words[1].substr(0, words[1].find(':')));
    }
  }
  return addresses;
}

TEST_F(Sessions, ByDefaultEverySocketIsOnLoopback) {
  ASSERT_TRUE(eventually([] { return own_addresses().empty(); })) << "those of earlier tests";
  const NetworkSettings plain{.endpoint = settings_.endpoint};
  const Party engine(listen_as_engine(plain, {}), "engine", {kSteps}, {});
  const Party watcher(connect_to_engine(plain), "watcher", {}, {kSteps});
  ASSERT_TRUE(eventually([&] {
    engine.speak();
    return !watcher.heard().empty();
  }));
  EXPECT_EQ(own_addresses(), std::vector<std::string>(3, "0100007F"));
  EXPECT_TRUE(NetworkSettings{}.endpoint.starts_with("127.0.0.1:"));
  EXPECT_TRUE(mentions(refusal_of([&] { listen_as_engine(plain, {}); }), {plain.endpoint, "in use"}));
}

// Everyone tries every key. Strangers trust the engine, so that only the engine's own checks stop them.
void Sessions::hold_strangers_out() {
  using Json = nlohmann::json;
  make_certificates(folder_ / "other", {"north"}, 1);
  const std::vector<std::string> inward{key_from_node("north"), key_from_node("süd/*"), kLook, kChange};
  const std::vector<std::string> outward{key_to_node("north"), key_to_node("süd/*"), kSteps};
  const Party engine(listen_as_engine(as("engine"), {"north", "süd/*"}), "engine", outward, inward);
  const Party node(connect_to_engine(as(certificate_name_of_node("süd/*"))), "süd", inward, outward);
  const Party watcher(connect_to_engine(as("watcher")), "watcher", inward, outward);
  const Party an_operator(connect_to_engine(as("operator")), "operator", inward, outward);

  const Json trusting = Json::parse(configs_to_connect(as("operator")).front().json);
  Json bare = trusting;
  Json foreign = Json::parse(configs_to_connect(as("operator", "other")).front().json);
  const auto tls = "/transport/link/tls"_json_pointer;
  bare[tls] = {{"root_ca_certificate_base64", trusting[tls]["root_ca_certificate_base64"]},
               {"verify_name_on_connect", false}};
  foreign[tls]["root_ca_certificate_base64"] = trusting[tls]["root_ca_certificate_base64"];
  std::atomic<int> overheard = 0;
  std::list<ZenohPeer> strangers;
  for (const std::string& config : {bare.dump(), foreign.dump(), configs_to_connect(settings_).front().json})
    strangers.emplace_back(config).subscribe("**",
                                             [&](std::string_view, std::string_view, bool) { ++overheard; });

  ASSERT_TRUE(eventually([&] {
    for (const Party* party : {&engine, &node, &watcher, &an_operator}) party->speak();
    for (const ZenohPeer& stranger : strangers) {
      for (const std::string& key : inward) stranger.put(key, seal({1, 0, {{0, "stranger"}}}, {}), {});
    }
    return engine.heard(100).size() >= 4 && !node.heard(50).empty() && !watcher.heard(50).empty();
  }));
  using Words = std::vector<std::string>;
  EXPECT_EQ(engine.heard(), (Words{"operator on " + kChange, "operator on " + kLook,
                                   "süd on " + key_from_node("süd/*"), "watcher on " + kLook}));
  EXPECT_EQ(node.heard(), Words{"engine on " + key_to_node("süd/*")});
  EXPECT_EQ(watcher.heard(), Words{"engine on " + kSteps});
  EXPECT_EQ(overheard, 0);
}

TEST_F(Sessions, OverTlsEachRoleHasItsOwnKeysAndAStrangerNone) {
  hold_strangers_out();
}

TEST_F(Sessions, OverQuicEachRoleHasItsOwnKeysAndAStrangerNone) {
  settings_.transport = Transport::kUdp;
  hold_strangers_out();
}

TEST_F(Sessions, WhatIsNoMessageIsCountedAndTheLinkGoesOn) {
  const Party engine(listen_as_engine(settings_, {}), "engine", {}, {kLook});
  const ZenohPeer other(configs_to_connect(settings_).front().json);
  const auto is_heard = [&](const std::string& words) {
    return eventually([&, known = engine.heard().size()] {
      other.put(kLook, seal({1, 0, {{0, words}}}, {}), {});
      return engine.heard().size() > known;
    });
  };
  ASSERT_TRUE(is_heard("before"));
  other.put(kLook, "no envelope", {});
  ASSERT_TRUE(is_heard("between"));
  EXPECT_EQ(engine.session().refused(), 1);
  EXPECT_TRUE(eventually([&] {
    other.put(kLook, std::string(kMostMessageBytes + 100, 'x'), {});
    return engine.session().refused() > 1;
  }));
  EXPECT_TRUE(is_heard("after"));
}

TEST_F(Sessions, CertificatesArePrivateAndKeptAndAWrongOneIsNamed) {
  const std::string before = folder_.read("site/engine.pem");
  EXPECT_EQ(make_certificates(folder_ / "site", {"north", "west"}, 1),
            std::vector{folder_ / "site/node-west.pem"});
  EXPECT_EQ(folder_.read("site/engine.pem"), before);
  EXPECT_EQ(read_credentials(folder_ / "site/node-west.pem").authority,
            read_credentials(folder_ / "site/engine.pem").authority);
  EXPECT_EQ(fs::status(folder_ / "site/authority.pem").permissions(),
            fs::perms::owner_read | fs::perms::owner_write);

  EXPECT_TRUE(
      mentions(refusal_of([&] { listen_as_engine(as("watcher"), {}); }), {"'watcher'", "engine.pem"}));
  EXPECT_TRUE(mentions(refusal_of([&] { connect_to_engine(as("engine")); }), {"'engine'", "operator.pem"}));
  folder_.write("site/cut.pem", before.substr(0, before.size() / 2));
  EXPECT_TRUE(
      mentions(refusal_of([&] { connect_to_engine(as("cut")); }), {"cut.pem", "voxwatch certificates"}));
  make_certificates(folder_ / "site", {"old"}, -1);
  EXPECT_TRUE(mentions(refusal_of([&] { connect_to_engine(as("node-old")); }), {"expired"}));
  fs::remove(folder_ / "site/authority.pem");
  EXPECT_TRUE(mentions(refusal_of([&] { make_certificates(folder_ / "site", {}, 1); }), {"authority.pem"}));
}

}  // namespace
}  // namespace voxwatch::testing
