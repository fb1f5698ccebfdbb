// A site whose cameras are dealt to the nodes a, b and c, and the real processes that serve it. One thread.
#pragma once

#include <map>
#include <optional>

#include "core/site/site.h"
#include "tests/support/program.h"

namespace voxwatch::testing {

using Arguments = std::vector<std::string>;

class Fleet {
 public:
  static constexpr double kWrongClockS = 3;

  // `transport` is a value of network.transport, or tls or quic. The endpoint is on loopback unless it is
  // given.
  Fleet(const std::filesystem::path& site, const std::string& transport, std::string endpoint = "");

  // Change it before any process starts, and then save().
  Site& site() { return site_; }
  void save() const;
  const ScratchFolder& folder() const { return folder_; }

  // Node b's UTC is ahead by kWrongClockS and, where this user may arrange it, its steady clock too.
  void start_node(const std::string& name);
  void start_nodes();
  Program& node(const std::string& name) { return nodes_.at(name); }
  void kill_node(const std::string& name) { nodes_.erase(name); }
  // It writes tracks.csv.
  Program& start_engine(const Arguments& more = {});
  // For an engine in this process.
  Settings engine_settings() const;

 private:
  Arguments sets_for(const std::string& certificate) const;
  Arguments command(Arguments words, const std::string& certificate) const;

  ScratchFolder folder_;
  Site site_;
  Arguments sets_;
  bool secured_;
  std::map<std::string, Program> nodes_;
  std::optional<Program> engine_;
};

// The demo's six cameras and a few flyers, in that folder. Gives the site file; truth.csv lies beside it.
std::filesystem::path simulated_files(const std::filesystem::path& folder, const std::string& footage,
                                      int seconds);

}  // namespace voxwatch::testing
