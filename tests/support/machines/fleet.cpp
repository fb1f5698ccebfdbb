#include "tests/support/machines/fleet.h"

#include <array>

#include "core/site/site_file.h"
#include "tests/support/free_port.h"

namespace voxwatch::testing {
namespace {

constexpr std::array kNodes{"a", "b", "c"};

void require_success(const Outcome& outcome) {
  if (outcome.status != 0) throw std::runtime_error(outcome.err);
}

Arguments with_wrong_clock(const Arguments& command) {
  const std::string seconds = std::to_string(static_cast<int>(Fleet::kWrongClockS));
  Arguments words{"unshare", "--time", "--monotonic=" + seconds, "env"};
  Arguments trial = words;
  trial.emplace_back("true");
  if (Program("/usr/bin/env", trial).wait().status != 0) words.clear();
  words.insert(words.end(), {"LD_PRELOAD=" VOXWATCH_FAKETIME, "FAKETIME=+" + seconds, "DONT_FAKE_MONOTONIC=1",
                             std::filesystem::read_symlink("/proc/self/exe").parent_path() / "voxwatch"});
  words.insert(words.end(), command.begin(), command.end());
  return words;
}

}  // namespace

Fleet::Fleet(const std::filesystem::path& site, const std::string& transport, std::string endpoint)
    : site_(read_site(site)), secured_(transport == "tls" || transport == "quic") {
  for (std::size_t i = 0; i < site_.cameras.size(); ++i) site_.cameras[i].node = kNodes[i % kNodes.size()];
  save();
  if (!secured_ && !endpoint.empty()) sets_.emplace_back("network.insecure=true");
  if (endpoint.empty()) endpoint = free_endpoint();
  const std::string plain = transport == "tls" ? "tcp" : "udp";
  sets_.insert(sets_.end(), {"system.backend=cpu", "network.endpoint=" + endpoint, "network.fallback=none",
                             "network.transport=" + (secured_ ? plain : transport)});
  if (secured_)
    require_success(run_voxwatch({"certificates", folder_ / "site.yaml", "--out", folder_ / "keys"}));
}

void Fleet::save() const {
  write_site(site_, folder_ / "site.yaml");
}

Arguments Fleet::sets_for(const std::string& certificate) const {
  Arguments sets = sets_;
  if (secured_) sets.push_back("network.certificate=" + (folder_ / "keys" / (certificate + ".pem")).string());
  return sets;
}

Arguments Fleet::command(Arguments words, const std::string& certificate) const {
  words.insert(words.begin() + 1, folder_ / "site.yaml");
  for (const std::string& set : sets_for(certificate)) words.insert(words.end(), {"--set", set});
  return words;
}

void Fleet::start_node(const std::string& name) {
  const Arguments words = command({"node", "--name", name}, "node-" + name);
  if (name == "b") {
    nodes_.try_emplace(name, "/usr/bin/env", with_wrong_clock(words));
  } else {
    nodes_.try_emplace(name, "voxwatch", words);
  }
}

void Fleet::start_nodes() {
  for (const char* name : kNodes) start_node(name);
}

Program& Fleet::start_engine(const Arguments& more) {
  Arguments words = command({"track", "--out", folder_ / "tracks.csv"}, "engine");
  words.insert(words.end(), more.begin(), more.end());
  return engine_.emplace("voxwatch", words);
}

Settings Fleet::engine_settings() const {
  return load_settings({.sets = sets_for("engine")}, site_.settings);
}

std::filesystem::path simulated_files(const std::filesystem::path& folder, const std::string& footage,
                                      int seconds) {
  require_success(run_voxwatch({"simulate", "scenario:demo", "--footage", footage, "--width", "320",
                                "--flyers", "6", "--duration", std::to_string(seconds), "--out", folder}));
  return folder / "site.yaml";
}

}  // namespace voxwatch::testing
