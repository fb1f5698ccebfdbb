#include "core/settings/settings_loader.h"

#include <format>

#include "core/files/built_in.h"
#include "core/files/words.h"
#include "core/settings/assignments.h"
#include "core/settings/unused_keys.h"

namespace voxwatch {
namespace {

YamlNode read_preset(const std::string& name) {
  const std::string path = std::format("presets/{}.yaml", lower_case(name));
  if (const auto text = built_in_file(path)) return YamlNode::parse(*text, path);
  throw InputError(Place{"--preset"}, std::format("there is no preset {}; expected {}", in_quotes(name),
                                                  listed(built_in_names("presets"))));
}

// Only the final values must agree, since a later layer may settle what an earlier one left at odds.
void require_consistent(const Settings& settings, std::span<const Assignment> all) {
  if (settings.carving.min_cameras <= settings.carving.enough_cameras) return;
  Place last;
  for (const Assignment& one : all) {
    if (one.key == "carving.min_cameras" || one.key == "carving.enough_cameras") last = one.place;
  }
  throw InputError(last, std::format("carving.min_cameras is {}, so carving.enough_cameras must be at least "
                                     "that, but is {}",
                                     settings.carving.min_cameras, settings.carving.enough_cameras));
}

}  // namespace

std::vector<Assignment> all_layers(const SettingsRequest& request, std::span<const Assignment> from_site) {
  std::vector<Assignment> all = read_assignments(read_preset(request.preset));
  all.insert(all.end(), from_site.begin(), from_site.end());
  for (const std::filesystem::path& file : request.config_files) {
    for (Assignment& assignment : read_assignments(YamlNode::read(file)))
      all.push_back(std::move(assignment));
  }
  for (const std::string& flag : request.sets) all.push_back(parse_assignment(flag));
  if (!request.backend.empty()) all.push_back({"system.backend", request.backend, Place{"--backend"}});
  return all;
}

Settings load_settings(const SettingsRequest& request, std::span<const Assignment> from_site) {
  const std::vector<Assignment> all = all_layers(request, from_site);
  Settings settings;
  for (const Assignment& assignment : all) assign(assignment, settings);
  require_consistent(settings, all);
  tell_of_unused(all);
  return settings;
}

}  // namespace voxwatch
