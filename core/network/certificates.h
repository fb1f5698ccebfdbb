// The certificates of one site: an authority of its own, and one for each role and node. A file holds its
// key, its certificate and the authority's, so that one file is all that a machine needs. Any thread.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace voxwatch {

// The names that certificates bear.
inline constexpr std::string_view kAuthorityName = "authority", kEngineName = "engine",
                                  kOperatorName = "operator", kWatcherName = "watcher";
std::string certificate_name_of_node(std::string_view node);

// Each in PEM.
struct Credentials {
  std::string name;
  std::string key, certificate, authority;
};

// Throws InputError for a file that is not one of these, or whose time is up.
Credentials read_credentials(const std::filesystem::path& file);

// Writes NAME.pem for each that the folder lacks, readable by its owner alone, and returns those files. An
// authority that is there is kept, so a node can be added later. Throws InputError.
std::vector<std::filesystem::path> make_certificates(const std::filesystem::path& folder,
                                                     const std::vector<std::string>& nodes, int days);

}  // namespace voxwatch
