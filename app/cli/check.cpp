#include <iostream>
#include <memory>

#include "app/cli/commands.h"
#include "app/cli/site_survey.h"
#include "core/engine/inputs.h"

namespace voxwatch::cli {
namespace {

struct CheckOptions {
  std::filesystem::path site;
  bool json = false;
  SettingsRequest settings;
};

void check(const CheckOptions& options) {
  const SiteSurvey survey = survey_site(open_site(options.site), options.settings);
  std::cout << (options.json ? survey_json(survey) : survey_text(survey));
  for (const std::string& warning : survey.warnings) std::cerr << "voxwatch: warning: " << warning << '\n';
}

}  // namespace

void add_check(CommandLine& line) {
  const auto options = std::make_shared<CheckOptions>();
  line.add("check", "Validate a site and its footage, and print what was understood")
      .required("SITE", options->site, "The site file, or a scenario")
      .flag("--json", options->json, "Print JSON instead of text")
      .settings(options->settings)
      .example("voxwatch check site.yaml --preset close")
      .run([options] { check(*options); });
}

}  // namespace voxwatch::cli
