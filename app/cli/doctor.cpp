#include <format>
#include <iostream>
#include <memory>
#include <nlohmann/json.hpp>

#include "app/cli/commands.h"
#include "app/cli/progress_bar.h"
#include "core/checkup/hardware_wishes.h"
#include "core/checkup/site_trial.h"
#include "core/engine/inputs.h"
#include "core/settings/assignments.h"

namespace voxwatch::cli {
namespace {

struct DoctorArguments {
  std::filesystem::path site;
  bool json = false;
  SettingsRequest settings;
};

std::string verdict(const SiteTrial& trial) {
  if (!trial.fault.empty()) return "This machine cannot carry the site: " + trial.fault + ".";
  const std::string memory =
      trial.gpu_bytes ? std::format(", in {:.2f} GB of the GPU", *trial.gpu_bytes / 1e9) : "";
  return std::format("This machine {} carry the site: it runs at {:.2f} times the cameras' pace{} ({}).{}",
                     trial.carries ? "can" : "cannot", trial.pace, memory, trial.method,
                     trial.carries ? ""
                                   : "\nLive, it would drop frames; offline, it only takes longer. Try "
                                     "`voxwatch tune`, or --set motion.binning=2.");
}

std::string as_text(const std::vector<Finding>& findings, const std::optional<SiteTrial>& trial) {
  std::string text;
  for (const Finding& finding : findings) {
    text += std::format("{} {:<19}{}\n", finding.remedy.empty() ? ' ' : '!', finding.topic, finding.state);
    if (!finding.remedy.empty()) text += std::format("{:<21}To mend: {}\n", "", finding.remedy);
  }
  return trial ? text + '\n' + verdict(*trial) + '\n' : text;
}

std::string as_json(const std::vector<Finding>& findings, const std::optional<SiteTrial>& trial) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json json{{"findings", Json::array()}, {"site", nullptr}};
  for (const Finding& finding : findings)
    json["findings"].push_back(
        {{"topic", finding.topic}, {"state", finding.state}, {"remedy", or_null(finding.remedy)}});
  if (trial) {
    json["site"] = {{"carries", trial->carries},
                    {"pace", trial->pace},
                    {"method", trial->method},
                    {"fault", or_null(trial->fault)},
                    {"gpu_bytes", trial->gpu_bytes ? Json(*trial->gpu_bytes) : Json()}};
  }
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

void doctor(const DoctorArguments& arguments) {
  std::optional<Site> site;
  if (!arguments.site.empty()) site = open_site(arguments.site);
  const std::vector<Assignment> asked =
      all_layers(arguments.settings, site ? site->settings : std::vector<Assignment>{});
  const Settings settings = load_settings({}, asked);
  const MachineFacts machine = read_machine_facts(settings);
  std::vector<Finding> findings = diagnose(machine, settings);
  for (Finding& wish : compare_wishes(machine, asked)) findings.push_back(std::move(wish));
  std::optional<SiteTrial> trial;
  if (site) {
    ProgressBar bar;
    trial = try_site(*site, settings, [&](double share) { bar.show(share, "trying the site"); });
  }
  std::cout << (arguments.json ? as_json(findings, trial) : as_text(findings, trial)) << std::flush;
  if (trial && !trial->carries) throw std::runtime_error("this machine cannot carry the site");
}

}  // namespace

void add_doctor(CommandLine& line) {
  const auto arguments = std::make_shared<DoctorArguments>();
  line.add("doctor", "Report what holds this machine back, and how to mend it; changes nothing")
      .option("SITE", arguments->site, "Also try whether it can carry this site; exits with 1 if not")
      .flag("--json", arguments->json, "Print JSON instead of a list")
      .settings(arguments->settings)
      .example("voxwatch doctor site.yaml")
      .run([arguments] { doctor(*arguments); });
}

}  // namespace voxwatch::cli
