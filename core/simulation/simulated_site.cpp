#include "core/simulation/simulated_site.h"

#include <algorithm>
#include <format>

#include "core/files/words.h"
#include "core/files/yaml_reader.h"
#include "core/simulation/scenario_address.h"
#include "core/simulation/scenario_file.h"
#include "core/simulation/simulated_camera.h"

namespace voxwatch {
namespace {

int index_of(const SiteCamera& wanted, const Simulation& simulation) {
  if (wanted.name.empty()) return 0;
  std::vector<std::string> names;
  for (const SiteCamera& camera : simulation.cameras()) names.push_back(camera.name);
  const auto found = std::ranges::find(names, wanted.name);
  if (found == names.end()) {
    throw InputError(wanted.source_place,
                     std::format("{} has no camera {}; {}", wanted.source, in_quotes(wanted.name),
                                 suggestion(wanted.name, names)));
  }
  return static_cast<int>(found - names.begin());
}

}  // namespace

bool may_be_scenario(const std::filesystem::path& address) {
  const std::filesystem::path source = split_address(address).base;
  const std::string extension = lower_case(source.extension().native());
  return source.native().starts_with(kBuiltInScenarioPrefix) || extension == ".yaml" || extension == ".yml";
}

bool is_scenario(const std::filesystem::path& address) {
  const std::filesystem::path source = split_address(address).base;
  if (source.native().starts_with(kBuiltInScenarioPrefix)) return true;
  std::error_code ignored;
  if (!may_be_scenario(address) || !is_regular_file(source, ignored)) return false;
  try {
    return std::ranges::count(YamlNode::read(source).entries(), "scenario", &YamlNode::key) > 0;
  } catch (const InputError&) {
    return false;  // whoever reads it as something else will say what is wrong
  }
}

Site simulated_site(const std::filesystem::path& scenario) {
  Site site = Simulation(read_scenario(scenario)).site();
  for (SiteCamera& camera : site.cameras) {
    camera.source = scenario;
    camera.source_place = {scenario};
  }
  return site;
}

std::unique_ptr<FrameSource> open_simulated_source(const SiteCamera& camera) {
  const Simulation simulation(read_scenario(camera.source));
  const int index = index_of(camera, simulation);
  const PictureSize size = simulation.cameras()[index].calibrated().size();
  if (camera.size && *camera.size != size) {
    throw InputError(
        camera.source_place,
        std::format("camera {}: size is [{}, {}], but {} has pictures of [{}, {}]", in_quotes(camera.name),
                    camera.size->width, camera.size->height, camera.source, size.width, size.height));
  }
  return open_simulated_source(simulation, index);
}

}  // namespace voxwatch
