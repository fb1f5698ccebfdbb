#include <algorithm>
#include <iostream>
#include <memory>

#include "app/cli/commands.h"
#include "app/cli/counted.h"
#include "core/engine/inputs.h"
#include "core/outlets/test_alert.h"

namespace voxwatch::cli {
namespace {

struct AlertsArguments {
  std::string action;
  std::filesystem::path site;
  SettingsRequest settings;
};

void test_alerts(const AlertsArguments& arguments) {
  if (arguments.action.empty()) throw InputError("to send a test alert, run: voxwatch alerts test [SITE]");
  const Site site = arguments.site.empty() ? Site{} : open_site(arguments.site);
  const Settings settings = load_settings(arguments.settings, site.settings);
  const std::vector<TestOutcome> outcomes = send_test_alert(settings.outlets, site);
  for (const TestOutcome& outcome : outcomes) std::cout << outcome.text() << '\n';
  const auto failed =
      std::ranges::count_if(outcomes, [](const TestOutcome& one) { return !one.failure.empty(); });
  if (failed > 0) throw std::runtime_error(counted(failed, "outlet") + " failed");
  if (!settings.alerts.enabled)
    std::cerr << "voxwatch: warning: alerts.enabled is false, so a run raises none\n";
}

}  // namespace

void add_alerts(CommandLine& line) {
  const auto arguments = std::make_shared<AlertsArguments>();
  line.add("alerts", "Send a test alert by each action, and to the MQTT broker")
      .choice("ACTION", arguments->action, {"test"}, "What to do")
      .option("SITE", arguments->site, "A site file, whose own settings then count")
      .settings(arguments->settings)
      .example("voxwatch alerts test site.yaml --config alerts.yaml")
      .run([arguments] { test_alerts(*arguments); });
}

}  // namespace voxwatch::cli
