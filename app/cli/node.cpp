#include "core/nodes/node.h"

#include <algorithm>
#include <iostream>
#include <memory>
#include <thread>

#include "app/cli/commands.h"
#include "app/cli/interruption.h"
#include "core/engine/inputs.h"
#include "core/raw/grabber.h"
#include "core/raw/raw_link.h"

namespace voxwatch::cli {
namespace {

struct NodeArguments {
  std::filesystem::path site;
  std::string name;
  SettingsRequest settings;
};

void serve(const NodeArguments& arguments) {
  if (arguments.name.empty()) throw InputError("--name is required");
  const Site site = open_site(arguments.site);
  const Settings settings = load_settings(arguments.settings, site.settings);
  require_node(site, arguments.name);
  catch_interruptions();
  const std::stop_source ending;
  const std::jthread watch([&ending](const std::stop_token& done) {
    while (!done.stop_requested() && !interrupted())
      std::this_thread::sleep_for(std::chrono::milliseconds(50));
    ending.request_stop();
  });
  const auto tell = [](const std::string& text) { std::cerr << text + '\n'; };
  if (std::ranges::count(raw_nodes(settings.network), arguments.name) > 0)
    return run_grabber(site, settings, arguments.name, ending.get_token(), tell);
  run_node(site, settings, arguments.name, ending.get_token(), tell);
}

}  // namespace

void add_node(CommandLine& line) {
  const auto arguments = std::make_shared<NodeArguments>();
  line.add("node", "Read some of a site's cameras, and send their motion to the engine")
      .required("SITE", arguments->site, "The site file, whose sources this machine can open")
      .text("--name", arguments->name, "NODE", "The node's name, as its cameras give it. Required")
      .settings(arguments->settings)
      .example("voxwatch node site.yaml --name north")
      .run([arguments] { serve(*arguments); });
}

}  // namespace voxwatch::cli
