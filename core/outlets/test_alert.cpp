#include "core/outlets/test_alert.h"

#include "core/outlets/outlet_set.h"

namespace voxwatch {

std::vector<TestOutcome> send_test_alert(const OutletSettings& settings, const Site& site,
                                         const std::stop_token& stop) {
  OutletSet outlets(settings, [](const std::string&) {}, true);
  if (outlets.status().empty())
    throw InputError("there is nowhere to send an alert: set alerts.actions or outlets.mqtt.broker");
  const auto report = std::make_shared<AlertReport>();
  report->alert.text = "This is a test; nothing is wrong";
  report->alert.time = std::chrono::system_clock::now();
  report->rule = "test";
  report->site = name_in_alerts(site);
  outlets.offer({.alert = report});
  outlets.start();
  outlets.close([&](const OutletPlan&, double waited_s) {
    return !stop.stop_requested() && waited_s < settings.alerts.timeout_s + 1;
  });
  std::vector<TestOutcome> outcomes;
  for (const OutletStatus& status : outlets.status()) {
    const std::string failure = status.trouble.empty() ? "no answer came" : status.trouble;
    outcomes.push_back({status.name, status.sent > 0 ? "" : failure});
  }
  return outcomes;
}

std::string name_in_alerts(const Site& site) {
  if (site.file.stem() != "site") return site.file.stem();
  return std::filesystem::absolute(site.file).lexically_normal().parent_path().filename();
}

}  // namespace voxwatch
