// `voxwatch track` as a service on a free port of the loopback, with a small scenario that plays at its own
// pace.
#pragma once

#include <csignal>
#include <format>
#include <optional>

#include "core/settings/settings.h"
#include "tests/support/free_port.h"
#include "tests/support/program.h"
#include "tests/support/small_scenario.h"

namespace voxwatch::testing {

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
  const std::filesystem::path scenario = folder.write("flock.yaml", kSmallScenario);
  const std::string address = std::format("127.0.0.1:{}", lasting_port());

 private:
  std::optional<Program> program_;
};

}  // namespace voxwatch::testing
