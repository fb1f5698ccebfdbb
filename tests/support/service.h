// `voxwatch track` as a service on a free port of the loopback, with a small scenario that plays at its own
// pace.
#pragma once

#include <csignal>
#include <format>
#include <optional>
#include <random>

#include "core/settings/settings.h"
#include "tests/support/cameras/loopback_socket.h"
#include "tests/support/program.h"

namespace voxwatch::testing {

inline constexpr const char* kServedScenario = R"(version: 1
scenario:
  seed: 1
  duration_s: 600
  volume: {min: [-40, -40, 20], max: [40, 40, 60]}
  ring: {stations: 3, radius_m: 100, height_m: 2, aim: [0, 0, 40], size: [320, 180], field_of_view_deg: 65, fps: 30}
  picture: {bits: 8, brightness: 150, noise: 3}
  flyers: {count: 3, region: {min: [-30, -30, 28], max: [30, 30, 52]}, speed_mps: [8, 10], sigma_px: 1.3, contrast: 90}
)";

class Service {
 public:
  // Each of `sets` is KEY=VALUE. A busy machine must not make it give up pictures or frames.
  void start(const std::vector<std::string>& sets = {}, const std::vector<std::string>& flags = {}) {
    std::vector<std::string> words{"track",         scenario, "--live",
                                   "--backend=cpu", "--out",  folder / "tracks.csv"};
    words.insert(words.end(),
                 {"--set=network.serve=true", "--set=network.endpoint=" + address,
                  "--set=adaptive.quality.enabled=false", "--set=pipeline.frame_dropping.enabled=false",
                  "--set=pipeline.deadline_ms=2000"});
    for (const std::string& set : sets) words.push_back("--set=" + set);
    words.insert(words.end(), flags.begin(), flags.end());
    program_.emplace("voxwatch", std::move(words));
  }

  // Makes the certificates, and gives the setting with which the engine takes its own.
  std::string make_certificates() const {
    run_voxwatch({"certificates", scenario, "--out", folder / "keys"});
    return "network.certificate=" + (folder / "keys/engine.pem").string();
  }

  // `role` is "operator", "watcher", or empty for no certificate.
  NetworkSettings way_in(const std::string& role = "") const {
    NetworkSettings settings;
    settings.endpoint = address;
    if (!role.empty()) settings.certificate = folder / ("keys/" + role + ".pem");
    return settings;
  }

  void freeze() const { program_->signal(SIGSTOP); }
  void thaw() const { program_->signal(SIGCONT); }
  void kill() { program_.reset(); }
  Outcome wait() { return program_->wait(); }
  Outcome stop() {
    program_->signal(SIGTERM);
    return wait();
  }

  const ScratchFolder folder;
  const std::filesystem::path scenario = folder.write("flock.yaml", kServedScenario);
  const std::string address = std::format("127.0.0.1:{}", unused_port());

 private:
  // Below those that the system deals out, so that it stays free while the service is down.
  static int unused_port() {
    std::random_device random;
    while (true) {
      const int port = 12'000 + static_cast<int>(random() % 8000);
      if (LoopbackSocket().bind_to(port) != 0 && LoopbackSocket(SOCK_DGRAM).bind_to(port) != 0) return port;
    }
  }

  std::optional<Program> program_;
};

}  // namespace voxwatch::testing
