// Tries the ways by which alerts leave the machine. It blocks for up to `alerts.delivery.timeout_s`.
#pragma once

#include <stop_token>
#include <string>
#include <vector>

#include "core/settings/settings.h"
#include "core/site/site.h"

namespace voxwatch {

struct TestOutcome {
  std::string outlet;
  std::string failure;  // empty where the alert was taken

  std::string text() const { return outlet + (failure.empty() ? ": delivered" : ": failed: " + failure); }
};

// One try for each action and for the broker, side by side. Throws InputError, also where there is none.
std::vector<TestOutcome> send_test_alert(const OutletSettings& settings, const Site& site,
                                         const std::stop_token& stop = {});

// As alerts give it: its file's name, or its folder's where that is "site.yaml".
std::string name_in_alerts(const Site& site);

}  // namespace voxwatch
